package dev.baton.operator.decide.cluster;

import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.PodView;

/** Mends the pods that Kubernetes would leave as they are, or would take long over. */
public final class PodRepairs {
  private PodRepairs() {}

  public static void apply(Draft draft) {
    for (Cluster cluster : draft.clusters().all()) {
      ClusterView view = draft.observed().cluster(cluster.number());
      if (cluster.state() == ClusterState.UP) {
        view.pods().forEach(pod -> deleteIfHung(draft, pod));
        Crashes.last(draft, view.pods()).ifPresent(crash -> draft.warn("ProcessCrashed", crash));
        PodProblem problem = view.problem();
        if (problem != null && problem.statefulSet() != null) {
          draft.effects().add(new Action.RetryPods(problem.statefulSet()));
        }
      }
    }
  }

  /** Its StatefulSet makes the next pod only once the kubelet has ended this one. */
  private static void deleteIfHung(Draft draft, PodView pod) {
    if (pod.hangs() && pod.deletionDue() == null && !pod.nodeLost()) {
      draft.send(new Action.DeletePod(pod.name(), pod.uid()));
      draft.warn(
          "PodDeleted",
          "Replacing pod "
              + pod.name()
              + ": its TaskManager runs, but does not answer the JobManager's heartbeats. If it only pauses, as for garbage collection, raise heartbeat.timeout.");
    }
  }
}
