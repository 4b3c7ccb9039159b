package dev.baton.operator.dependent;

import dev.baton.api.config.HighAvailability;
import dev.baton.api.status.Cluster;
import dev.baton.operator.observe.spec.Revisions;
import dev.baton.operator.render.Owner;
import dev.baton.operator.revision.Revision;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.Map;

/**
 * The ConfigMaps in which Flink's Kubernetes high availability keeps a cluster's leader and jobs.
 * They have no owner, so Baton must delete them.
 */
public final class HighAvailabilityConfigMaps {

  private HighAvailabilityConfigMaps() {}

  /** Call it once the cluster's pods are gone, or a JobManager would write them again. */
  public static void delete(
      KubernetesClient client, Owner owner, Cluster cluster, Revisions revisions) {
    boolean mayExist =
        cluster.host() == null
            && revisions
                .find(cluster.revision())
                .map(Revision::options)
                .map(options -> HighAvailability.of(options) == HighAvailability.KUBERNETES)
                .orElse(true);
    if (!mayExist) {
      return;
    }
    try {
      client
          .configMaps()
          .inNamespace(owner.namespace())
          .withLabels(
              Map.of("app", owner.clusterName(cluster.number()), "type", "flink-native-kubernetes"))
          .list()
          .getItems()
          .forEach(configMap -> client.resource(configMap).delete());
    } catch (KubernetesClientException e) {
      // No cluster reads them again, so a missing permission must not block a fence for ever.
      if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
        throw e;
      }
    }
  }
}
