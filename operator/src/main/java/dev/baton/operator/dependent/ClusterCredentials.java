package dev.baton.operator.dependent;

import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.operator.observe.spec.Revisions;
import dev.baton.operator.observe.workload.OwnObjects;
import dev.baton.operator.render.ClusterManifests;
import dev.baton.operator.render.InternalTls;
import dev.baton.operator.render.Owner;
import dev.baton.operator.render.Placement;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Creates a cluster's TLS Secret and its RoleBinding. The operator has no right to watch or delete
 * these kinds, so they are owned by the cluster's ConfigMap and Service, and are garbage collected
 * with them.
 */
final class ClusterCredentials {
  private static final Duration RECHECK_INTERVAL = Duration.ofMinutes(1);

  private final Owner owner;
  private final Revisions revisions;
  private final Installation installation;
  private final Map<Integer, Instant> ensuredAt = new HashMap<>();

  ClusterCredentials(Owner owner, Revisions revisions, Installation installation) {

    this.owner = owner;
    this.revisions = revisions;
    this.installation = installation;
  }

  /**
   * Creates them once for each cluster, and again while its pods do not start, in case one was
   * deleted.
   */
  void ensure(
      KubernetesClient client,
      FlinkDeploymentStatus status,
      OwnObjects objects,
      Runnable confirm,
      Instant now) {
    ensuredAt.keySet().removeIf(number -> status.cluster(number).isEmpty());
    for (Cluster cluster : status.clusters()) {
      Instant last = ensuredAt.get(cluster.number());
      boolean starting = objects.starting(cluster.number());
      if (cluster.host() == null
          && cluster.state() != ClusterState.RETIRED
          && (last == null || (starting && now.isAfter(last.plus(RECHECK_INTERVAL))))) {
        List<HasMetadata> missing =
            revisions
                .placement(owner, cluster, cluster.revision())
                .map(placement -> missing(client, placement, starting))
                .orElse(List.of());
        if (missing.isEmpty() || create(client, missing, cluster.number(), confirm)) {
          ensuredAt.put(cluster.number(), now);
        }
      }
    }
  }

  private List<HasMetadata> missing(
      KubernetesClient client, Placement placement, boolean starting) {
    List<HasMetadata> missing = new ArrayList<>();
    if (starting) {
      InternalTls.secret(placement, installation.tokens().tlsSeed(owner.uid(), placement.cluster()))
          .ifPresent(missing::add);
    }
    Optional.ofNullable(installation.jobAccount())
        .filter(account -> account.namespaces().contains(owner.namespace()))
        .flatMap(account -> new ClusterManifests(placement).roleBinding(account.name()))
        .filter(binding -> client.resource(binding).get() == null)
        .ifPresent(missing::add);
    return missing;
  }

  /** Returns false while the cluster has no object that could own them. */
  private boolean create(
      KubernetesClient client, List<HasMetadata> objects, int cluster, Runnable confirm) {
    String name = owner.clusterName(cluster);
    List<HasMetadata> owners =
        Stream.<HasMetadata>of(
                client.configMaps().inNamespace(owner.namespace()).withName(name).get(),
                client.services().inNamespace(owner.namespace()).withName(name).get())
            .filter(Objects::nonNull)
            .toList();
    if (owners.isEmpty()) {
      return false;
    }
    confirm.run();
    for (HasMetadata object : objects) {
      owners.forEach(object::addOwnerReference);
      try {
        client.resource(object).create();
      } catch (KubernetesClientException e) {
        if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
          throw e;
        }
      }
    }
    return true;
  }
}
