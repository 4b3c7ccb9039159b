package dev.baton.operator.decide;

import dev.baton.api.spec.UpgradeMode;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Run;
import dev.baton.operator.decide.Decision.Children;
import dev.baton.operator.observation.Intent;
import dev.baton.operator.observation.Observation;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The one place that says what happens next. */
public final class Decider {
  private Decider() {}

  public static Decision decide(
      Intent intent, FlinkDeploymentStatus status, Observation seen, Instant now) {
    Pass pass = new Pass(intent, status, seen, now);
    Instant deletedAt = intent.deletedAt();
    if (deletedAt != null) {
      return Teardown.decide(pass, deletedAt);
    }
    if (seen.highestCluster() > status.sequence() || status.lacksItsRun()) {
      int cluster = Math.max(seen.highestCluster(), status.sequence());
      return refuse(intent, status, Reason.STATUS_LOST, statusLost(cluster), now);
    }

    // First learn what has become of the attempts and the clusters.
    if (!RunWatch.follow(pass)) {
      return new Decision(status, List.of(), List.of(), Children.MAINTAIN, pass.wakeAt);
    }
    Clusters.forgetGone(pass);
    CandidateWatch.follow(pass);
    Setbacks.forgetIfMoot(pass);

    // Then take the next step towards the goal.
    Goal goal = Goals.choose(pass);
    Report report =
        goal instanceof Goal.Start start
            ? Handover.advance(pass, start)
            : goal instanceof Goal.Suspend ? suspend(pass) : keep(pass);

    Stopping.withdrawIfUnwanted(pass);
    Clusters.settle(pass);
    return Conclusion.of(pass, Conclusion.withTrouble(pass, report), Children.MAINTAIN);
  }

  /** Stalls with the records and the children left exactly as they are. */
  public static Decision refuse(
      Intent intent, FlinkDeploymentStatus status, Reason reason, String message, Instant now) {
    Observation nothing =
        new Observation(Map.of(), Map.of(), Map.of(), Observation.Leftovers.NONE, 0, false);
    Pass pass = new Pass(intent, status, nothing, now);
    return Conclusion.of(pass, Report.of(Phase.WAITING, reason, message), Children.LEAVE);
  }

  private static Report keep(Pass pass) {
    pass.candidate = null;
    Run run = pass.current;
    if (run == null) {
      return Report.of(Phase.WAITING, Reason.PREPARING, "No job has run yet.");
    }
    return RunReport.of(pass, run);
  }

  private static Report suspend(Pass pass) {
    pass.candidate = null;
    Run live = pass.live();
    if (live != null) {
      return Stopping.advance(pass, live, pass.policy.upgradeMode() != UpgradeMode.STATELESS);
    }
    if (!pass.suspended) {
      pass.suspended = true;
      pass.recoveryFailure = null;
      pass.tell(
          "Suspended", "The job is suspended at generation " + pass.intent.generation() + ".");
    }
    if (!pass.clusters.isEmpty()) {
      return Clusters.waitingForPods(pass, Phase.FENCING, Reason.FENCING);
    }
    Report leftovers = LostNodes.leftovers(pass);
    if (leftovers != null) {
      return leftovers;
    }
    return Report.of(
        Phase.SUSPENDED,
        Reason.SUSPENDED,
        "The job is suspended. Set spec.job.state to running to resume it.");
  }

  private static String statusLost(int cluster) {
    return "Cluster "
        + cluster
        + " belongs to this resource, but status has no record of it, so Baton cannot tell where the newest state is and touches nothing. Stop the job with a savepoint in Flink, then re-create the resource with that path as spec.job.initialSavepointPath.";
  }
}
