package dev.baton.operator.dependent;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.spec.PlainJson;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.operator.observe.workload.OwnObjects;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import java.net.HttpURLConnection;
import java.util.List;

/**
 * The JobManagers' and the TaskManagers' StatefulSet of each cluster. Baton changes their replicas.
 * It writes a pod template again only if someone else has edited the StatefulSet, so a newer Baton
 * leaves the templates of running clusters as they are.
 */
final class StatefulSetDependent extends OwnedDependent<StatefulSet, FlinkDeployment> {
  /** The generation that a StatefulSet had after Baton last wrote it. Any edit raises it. */
  private static final String GENERATION = "flink.baton.dev/generation";

  StatefulSetDependent() {
    super(StatefulSet.class);
  }

  @Override
  List<StatefulSet> desiredObjects(Inputs inputs) {
    return inputs.clusters().stream()
        .flatMap(
            cluster ->
                inputs
                    .state()
                    .rendered(cluster)
                    .map(ClusterObjects::statefulSets)
                    .orElseGet(() -> kept(inputs, cluster))
                    .stream())
        .toList();
  }

  /** A cluster that is not rendered keeps its StatefulSets, with no pods unless it is up. */
  private static List<StatefulSet> kept(Inputs inputs, Cluster cluster) {
    List<StatefulSet> stored = inputs.own(StatefulSet.class, cluster);
    return cluster.state() == ClusterState.UP
        ? stored
        : stored.stream()
            .map(set -> set.edit().editSpec().withReplicas(0).endSpec().build())
            .toList();
  }

  @Override
  boolean matches(StatefulSet stored, StatefulSet desired) {
    return hasLabels(stored, desired) && !editedByOthers(stored) && sameReplicas(stored, desired);
  }

  @Override
  public void prepareForCreation(StatefulSet set) {
    set.getMetadata().getAnnotations().put(GENERATION, "1");
  }

  @Override
  void change(StatefulSet stored, StatefulSet desired) {
    // A desired object that was taken from the cache has no template to restore.
    boolean restore = editedByOthers(stored) && desired.getSpec().getTemplate() != null;
    if (restore) {
      stored.getSpec().setTemplate(PlainJson.SHARED.clone(desired.getSpec().getTemplate()));
      stored.getSpec().setUpdateStrategy(desired.getSpec().getUpdateStrategy());
      stored.getSpec().setOrdinals(desired.getSpec().getOrdinals());
    }
    boolean specChanges = restore || !sameReplicas(stored, desired);
    long generation = stored.getMetadata().getGeneration() + (specChanges ? 1 : 0);
    stored.getMetadata().getAnnotations().put(GENERATION, String.valueOf(generation));
    stored.getSpec().setReplicas(desired.getSpec().getReplicas());
  }

  private static boolean sameReplicas(StatefulSet stored, StatefulSet desired) {
    return stored.getSpec().getReplicas().equals(desired.getSpec().getReplicas());
  }

  private static boolean editedByOthers(StatefulSet set) {
    String written = set.getMetadata().getAnnotations().getOrDefault(GENERATION, "");
    return !written.matches("\\d{1,18}")
        || set.getMetadata().getGeneration() > Long.parseLong(written);
  }

  @Override
  void createPrerequisites(Inputs inputs, Context<FlinkDeployment> context, Runnable confirm) {
    OwnObjects objects = Informers.ownObjects(context.getPrimaryResource(), context);
    inputs
        .state()
        .credentials()
        .ensure(context.getClient(), inputs.status(), objects, confirm, inputs.now());
  }

  /** The template is most of a StatefulSet's size, and is never compared. */
  @Override
  StatefulSet trimForCache(StatefulSet set) {
    set.getSpec().setTemplate(null);
    set.getSpec().setSelector(null);
    return set;
  }

  /** The cached object is trimmed, so the complete one is read from the API server. */
  @Override
  StatefulSet copyToEdit(StatefulSet cached, KubernetesClient client) {
    StatefulSet live = client.resource(cached).get();
    if (live == null || !live.getMetadata().getUid().equals(cached.getMetadata().getUid())) {
      throw new KubernetesClientException(
          "The cache is behind", HttpURLConnection.HTTP_CONFLICT, null);
    }
    // The write must still fail if the object has changed since the plan was made.
    live.getMetadata().setResourceVersion(cached.getMetadata().getResourceVersion());
    return live;
  }
}
