package dev.baton.operator.decide.cluster;

import dev.baton.api.status.StartProblem;
import dev.baton.api.status.StatusCondition;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.NewCluster;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.PodProblem.Outlook;
import java.time.Duration;
import java.time.Instant;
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
    return lacksRoom(Reason.of(problem.reason()));
  }

  public static boolean lacksRoom(Reason reason) {
    return reason == Reason.PODS_REFUSED || reason == Reason.UNSCHEDULABLE;
  }

  /** How long the problem may last before a cluster is given up for one that could run. */
  public static Duration tolerance(Draft draft, StartProblem problem) {
    if (lacksRoom(problem)) {
      return waitForRoom(draft);
    }
    // While the old pods work, nothing is lost by waiting for Kubernetes' next tries. Once they are
    // gone, the old version would need those same tries.
    return outlook(draft) == Outlook.MAY_PASS
            && (draft.job().isHealthy()
                || draft.session().serving().isPresent()
                || draft.newCluster().hasCostDowntime())
        ? Timeouts.PASSING_PROBLEM
        : Timeouts.SHORT_OUTAGE;
  }

  /** How long the new pods wait for room. A node that is on its way is not raced. */
  public static Duration waitForRoom(Draft draft) {
    Duration usual = draft.policy().waitForRoom();
    return outlook(draft) == Outlook.ROOM_IS_COMING
        ? Timeouts.longer(usual, Timeouts.NEW_NODE)
        : usual;
  }

  /** What may pass by itself needs a person only once it has lasted. */
  public static Report report(Draft draft, StartProblem problem) {
    if (lacksRoom(problem) && !draft.elapsed(problem.since(), waitForRoom(draft))) {
      Report waiting = Report.of(Reason.WAITING_FOR_ROOM, problem.message());
      return outlook(draft) == Outlook.ROOM_IS_COMING
          ? waiting.and("Room is being made for it.")
          : waiting;
    }
    return !lacksRoom(problem)
            && outlook(draft) == Outlook.MAY_PASS
            && !draft.elapsed(problem.since(), Timeouts.PASSING_PROBLEM)
        ? new Report(
            Reason.of(problem.reason()), problem.message() + " Kubernetes is trying again.", false)
        : Report.of(problem);
  }

  /** For a pod of a running cluster, which Kubernetes is replacing. */
  public static Report ofRunningCluster(Draft draft, PodProblem problem) {
    Report report = Report.of(of(draft, problem));
    Instant since =
        draft
            .stored()
            .condition(StatusCondition.READY)
            .filter(ready -> ready.status().equals("False"))
            .map(StatusCondition::lastTransitionTime)
            .orElse(draft.now());
    Duration patience =
        switch (problem.outlook()) {
          case ROOM_IS_COMING -> Timeouts.NEW_NODE;
          case MAY_PASS -> Timeouts.START_UP;
          case LASTING -> Duration.ZERO;
        };
    return new Report(report.reason(), report.message(), draft.elapsed(since, patience));
  }

  private static Outlook outlook(Draft draft) {
    PodProblem problem = StartUp.view(draft).problem();
    return problem == null ? Outlook.LASTING : problem.outlook();
  }
}
