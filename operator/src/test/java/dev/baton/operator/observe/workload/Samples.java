package dev.baton.operator.observe.workload;

import dev.baton.operator.render.Labels;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;

/** Objects of cluster 1, as the API server would return them. */
final class Samples {
  private static final KubernetesSerialization YAML = new KubernetesSerialization();

  private Samples() {}

  /** A scheduled pod of {@link #statefulSet}. */
  static Pod pod(String status) {
    return ofCluster(
        YAML.unmarshal(
            """
        metadata: {name: tm-0, uid: pod, ownerReferences: [{uid: set}]}
        spec: {nodeName: node}
        status: %s
        """
                .formatted(status),
            Pod.class));
  }

  static StatefulSet statefulSet(int replicas) {
    return ofCluster(
        YAML.unmarshal(
            """
        metadata: {name: tm, uid: set, generation: 2}
        spec: {replicas: %d}
        status: {observedGeneration: 2}
        """
                .formatted(replicas),
            StatefulSet.class));
  }

  static OwnObjects objects(StatefulSet set, Pod... pods) {
    return new OwnObjects("owner", List.of(pods), List.of(set), List.of(), List.of());
  }

  private static <T extends HasMetadata> T ofCluster(T object) {
    object.getMetadata().setLabels(Map.of(Labels.OWNER_UID, "owner", Labels.CLUSTER, "1"));
    return object;
  }
}
