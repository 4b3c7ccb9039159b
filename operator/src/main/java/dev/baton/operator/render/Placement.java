package dev.baton.operator.render;

import dev.baton.api.config.EffectiveSpec;
import dev.baton.operator.revision.Revision;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A revision on one of its resource's clusters.
 *
 * @param guarded as the Flink cluster was made
 * @param host for a session job, the session's cluster that it is assigned to
 */
public record Placement(
    Owner owner, Revision revision, int cluster, boolean guarded, @Nullable Placement host) {

  /** For a session job, its revision together with that of its host. */
  Revision whole() {
    return host == null ? revision.asObeyed() : host.whole().hosting(revision.asObeyed());
  }

  /** The cluster that has the JobManager. */
  Placement flink() {
    return host == null ? this : host;
  }

  /** The name of its ConfigMap and, unless it is a session job's, of its Service. */
  String name() {
    return owner.clusterName(cluster);
  }

  /** What its pods start from. A session job has no other object but its submitters. */
  public ConfigMap configMap() {
    EffectiveSpec spec = whole().effective();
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
