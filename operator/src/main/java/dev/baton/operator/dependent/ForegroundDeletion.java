package dev.baton.operator.dependent;

import dev.baton.api.FlinkResource;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.operator.render.Owner;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Keeps a cluster's pods alive during a foreground deletion, such as Argo CD's, which removes a
 * resource's objects without waiting for its finalizer. Kubernetes spares an object that has
 * another owner. So if the pods are needed during a deletion, the cluster's ConfigMap gets no
 * owner, and becomes a second owner of the cluster's Service and StatefulSets.
 */
final class ForegroundDeletion {
  private ForegroundDeletion() {}

  static void prepare(
      FlinkResource resource, Inputs inputs, KubernetesClient client, Runnable confirm) {
    FlinkDeploymentStatus status = inputs.status();
    List<HasMetadata> cached = inputs.cached();
    Owner owner = inputs.owner();
    boolean needsPods = status.session() != null || inputs.policy().savepointOnDeletion();
    for (Cluster cluster : status.clusters()) {
      int number = cluster.number();
      HasMetadata configMap =
          named(cached, List.of(owner.clusterName(number)))
              .filter(ConfigMap.class::isInstance)
              .findFirst()
              .orElse(null);
      if (configMap == null || cluster.host() != null || cluster.state() == ClusterState.RETIRED) {
        continue;
      }
      if (needsPods) {
        named(
                cached,
                List.of(
                    owner.clusterName(number),
                    owner.jobManagerName(number),
                    owner.taskManagerName(number)))
            .filter(
                object ->
                    (object instanceof Service || object instanceof StatefulSet)
                        && !object.hasOwnerReferenceFor(configMap))
            .forEach(
                object ->
                    change(object, client, confirm, live -> live.addOwnerReference(configMap)));
      }
      if (needsPods == configMap.hasOwnerReferenceFor(resource)) {
        change(
            configMap,
            client,
            confirm,
            live -> {
              if (needsPods) {
                live.removeOwnerReference(resource);
              } else {
                live.addOwnerReference(resource).setController(true);
              }
            });
      }
    }
  }

  private static Stream<HasMetadata> named(List<HasMetadata> cached, List<String> names) {
    return cached.stream()
        .filter(
            object ->
                names.contains(object.getMetadata().getName()) && !object.isMarkedForDeletion());
  }

  /** The object is read again, because the cache holds only a part of a StatefulSet. */
  private static void change(
      HasMetadata cached, KubernetesClient client, Runnable confirm, Consumer<HasMetadata> change) {
    confirm.run();
    HasMetadata live = client.resource(cached).get();
    if (live != null) {
      change.accept(live);
      client.resource(live).update();
    }
  }
}
