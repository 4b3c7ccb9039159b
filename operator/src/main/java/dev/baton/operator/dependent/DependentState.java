package dev.baton.operator.dependent;

import dev.baton.api.spec.JobSpec;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.observe.spec.Revisions;
import dev.baton.operator.render.NamespaceView;
import dev.baton.operator.render.Owner;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the dependent resources keep for one resource between passes. It only saves work and API
 * calls, so it can be lost at any time.
 */
public final class DependentState {
  private final Owner owner;
  private final Revisions revisions;
  private final Installation installation;
  private final Supplier<NamespaceView> namespace;
  private final ClusterCredentials credentials;
  private final Map<Cluster, ClusterObjects> rendered = new HashMap<>();
  private @Nullable Summary settledAt;

  /** The inputs of a pass, reduced to what tells whether they have changed. */
  record Summary(
      FlinkDeploymentStatus status,
      Decision.Children mode,
      List<Attempt> submitters,
      List<String> resourceVersions) {}

  public DependentState(
      KubernetesClient client, Owner owner, Revisions revisions, Installation installation) {
    this(() -> new LiveNamespace(client, owner.namespace()), owner, revisions, installation);
  }

  /**
   * Reads the namespace through the given views, and not through a client.
   *
   * @param namespace gives a fresh view each time that something is rendered
   */
  public DependentState(
      Supplier<NamespaceView> namespace,
      Owner owner,
      Revisions revisions,
      Installation installation) {
    this.namespace = namespace;
    this.owner = owner;
    this.revisions = revisions;
    this.installation = installation;
    credentials = new ClusterCredentials(owner, revisions, installation);
  }

  Owner owner() {
    return owner;
  }

  Revisions revisions() {
    return revisions;
  }

  Installation installation() {
    return installation;
  }

  NamespaceView namespace() {
    return namespace.get();
  }

  ClusterCredentials credentials() {
    return credentials;
  }

  /** Whether the spec asks to take over a job from the Apache operator. */
  boolean migrating() {
    return revisions
        .spec()
        .map(spec -> spec.spec().job())
        .map(JobSpec::takeOverFromApache)
        .orElse(false);
  }

  /**
   * A cluster's objects, rendered from its own revision. Empty for a retired cluster and for one
   * whose revision is lost: such a cluster keeps the objects that it has, and gets no others.
   */
  Optional<ClusterObjects> rendered(Cluster cluster) {
    if (cluster.state() == ClusterState.RETIRED) {
      return Optional.empty();
    }
    return revisions
        .placement(owner, cluster, cluster.revision())
        .map(
            placement ->
                rendered.computeIfAbsent(
                    cluster,
                    key ->
                        ClusterObjects.render(
                            cluster, placement, namespace(), installation, migrating())));
  }

  void forgetClustersOutside(FlinkDeploymentStatus status) {
    rendered.keySet().retainAll(status.clusters());
  }

  boolean isSettledAt(Summary summary) {
    return summary.equals(settledAt);
  }

  /** The rendered objects are large, and a settled resource does not need them. */
  void settleAt(Summary summary) {
    settledAt = summary;
    rendered.clear();
  }
}
