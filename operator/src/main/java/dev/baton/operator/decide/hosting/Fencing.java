package dev.baton.operator.decide.hosting;

import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.operator.decide.cluster.LostNodes;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Phase;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.decide.model.Summary;
import dev.baton.operator.observation.PodProblem;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Makes certain that a job which has ended cannot run any more. Either Flink confirms the end, or
 * the job's cluster is scaled to zero and a live read shows no pod of it.
 */
public final class Fencing {
  private Fencing() {}

  /** Forgets the clusters that have gone, and marks a job whose cluster has gone as fenced. */
  public static void track(Draft draft) {
    boolean mayRunOn = Hosting.of(draft).advanceFence();
    draft.clusters().forgetGone(cluster -> mayRunOn && draft.job().runsOn(cluster));
    if (draft.job().state() == RunState.UNFENCED
        && draft.clusters().find(draft.job().attempt().cluster()).isEmpty()) {
      draft.job().markFenced();
    }
  }

  /**
   * What a person must do before any job can start, if anything. The steps may be waiting for
   * something else, as when the lost node has left no room for the candidate's pods.
   */
  public static Optional<Summary> blockedByLostNode(Draft draft) {
    if (draft.job().state() != RunState.UNFENCED) {
      return Optional.empty();
    }
    Report report = waitingForPods(draft, Reason.FENCING);
    return report.stalled() && report.reason() == Reason.NODE_LOST
        ? Optional.of(new Summary(Phase.FENCING, report))
        : Optional.empty();
  }

  /** Says what the end of the retired clusters waits for. The reason is used if all goes well. */
  public static Report waitingForPods(Draft draft, Reason reason) {
    List<Cluster> leaving =
        draft.clusters().all().stream()
            .filter(cluster -> ClusterStates.wanted(draft, cluster) == ClusterState.RETIRED)
            .toList();
    Optional<Report> fence = Hosting.of(draft).fenceReport(reason);
    if (fence.isPresent()
        && (fence.get().stalled()
            || leaving.stream().allMatch(each -> LostNodes.stuckPods(draft, each).isEmpty()))) {
      return fence.get();
    }
    for (Cluster cluster : leaving) {
      Optional<Report> stuck =
          LostNodes.stuckPods(draft, cluster).or(() -> refusedToEnd(draft, cluster));
      if (stuck.isPresent()) {
        return stuck.get();
      }
    }
    String numbers =
        leaving.stream()
            .map(cluster -> String.valueOf(cluster.number()))
            .collect(Collectors.joining(" and "));
    return Report.of(
        reason,
        leaving.isEmpty()
            ? "The old pods have ended."
            : "Waiting for the pods of cluster " + numbers + " to end.");
  }

  private static Optional<Report> refusedToEnd(Draft draft, Cluster cluster) {
    PodProblem problem = draft.observed().cluster(cluster.number()).problem();
    // Until the stored status shows the cluster as retired, its problem is one of starting.
    if (problem == null
        || cluster.state() != ClusterState.RETIRED
        || !draft.stored().clusters().contains(cluster)) {
      return Optional.empty();
    }
    return Optional.of(
        Report.of(
            Reason.PODS_REFUSED,
            "Baton cannot end cluster "
                + cluster.number()
                + ": "
                + Report.sentence(problem.message())
                + " Allow it to scale its StatefulSets and to delete its Jobs."));
  }
}
