package dev.baton.operator.decide.cluster;

import dev.baton.api.status.StartProblem;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.NewCluster;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.PodProblem;
import java.time.Duration;
import java.util.Optional;

/** Describes what keeps a cluster's pods from starting, and says how long Baton waits for it. */
public final class StartProblems {
  private StartProblems() {}

  public static StartProblem of(Draft draft, PodProblem problem) {
    String cause = Report.sentence(problem.message());
    return switch (problem.kind()) {
      case IMAGE ->
          of(draft, Reason.IMAGE_PULL_FAILED, cause + " Check spec.image and the pull secrets.");
      case NOT_STARTING ->
          of(
              draft,
              Reason.POD_NOT_STARTING,
              cause + " Check the pod templates and spec.flinkConfiguration.");
      case SIDECAR ->
          of(draft, Reason.POD_NOT_STARTING, cause + " Check that sidecar in the pod templates.");
      case REFUSED ->
          of(
              draft,
              Reason.PODS_REFUSED,
              cause + " Check the resources, pod templates, service account and quota.");
      case UNSCHEDULABLE ->
          of(
              draft,
              Reason.UNSCHEDULABLE,
              cause + " Check the resources and the scheduling rules in the pod templates.");
    };
  }

  public static StartProblem of(Draft draft, Reason reason, String message) {
    return new StartProblem(reason.text(), message, draft.now());
  }

  /** What keeps a pod of the new cluster from starting, if anything. */
  public static Optional<StartProblem> ofNewPods(Draft draft) {
    return Optional.ofNullable(StartUp.view(draft).problem()).map(problem -> of(draft, problem));
  }

  /**
   * Blocks or unblocks the new cluster, and returns the problem that status now has. Kubernetes
   * rewords its message as it backs off, so keeping the first wording saves writes.
   */
  public static Optional<StartProblem> record(Draft draft, Optional<StartProblem> observed) {
    NewCluster cluster = draft.newCluster();
    StartProblem recorded = cluster.startProblem();
    if (observed.isEmpty()) {
      if (recorded != null) {
        cluster.unblock();
      }
    } else if (recorded == null || !recorded.reason().equals(observed.get().reason())) {
      cluster.block(observed.get());
    }
    return Optional.ofNullable(cluster.startProblem());
  }

  /** Whether a node autoscaler or a pod that ends may yet remove the problem. */
  public static boolean lacksRoom(StartProblem problem) {
    Reason reason = Reason.of(problem.reason());
    return reason == Reason.PODS_REFUSED || reason == Reason.UNSCHEDULABLE;
  }

  /** How long the problem may last before a cluster is given up for one that could run. */
  public static Duration tolerance(Draft draft, StartProblem problem) {
    return lacksRoom(problem) ? draft.policy().waitForRoom() : Timeouts.SHORT_OUTAGE;
  }

  /** A lack of room needs a person only once it has lasted. */
  public static Report report(Draft draft, StartProblem problem) {
    return lacksRoom(problem) && !draft.elapsed(problem.since(), draft.policy().waitForRoom())
        ? Report.of(Reason.WAITING_FOR_ROOM, problem.message())
        : Report.of(problem);
  }
}
