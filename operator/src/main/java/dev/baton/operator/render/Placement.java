package dev.baton.operator.render;

import dev.baton.api.config.EffectiveSpec;
import dev.baton.operator.revision.Revision;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A revision on one of its resource's clusters.
 *
 * @param guarded whether the Flink cluster was created with Baton's REST guard and internal TLS
 * @param autoscaled whether it was created for the autoscaler
 * @param host for a session job, the session's cluster that it is assigned to
 */
public record Placement(
    Owner owner,
    Revision revision,
    int cluster,
    boolean guarded,
    boolean autoscaled,
    @Nullable Placement host) {

  /** The placement whose cluster has the JobManager: this one, or a session job's host. */
  Placement flinkCluster() {
    return host == null ? this : host;
  }

  /** The name of its ConfigMap and, unless it is a session job's, of its Service. */
  String name() {
    return owner.clusterName(cluster);
  }

  /** The ConfigMap with Flink's configuration and the launch script, which every pod mounts. */
  public ConfigMap configMap() {
    return configMap(ResolvedSpec.of(this).effective());
  }

  ConfigMap configMap(EffectiveSpec spec) {
    return new ConfigMapBuilder()
        .withNewMetadata()
        .withNamespace(owner.namespace())
        .withName(name())
        .withLabels(Labels.ofCluster(owner, revision.id(), cluster))
        .endMetadata()
        .withData(LaunchFiles.of(ClusterOptions.of(this, spec), spec))
        .build();
  }
}
