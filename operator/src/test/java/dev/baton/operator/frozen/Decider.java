package dev.baton.operator.frozen;

import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Run;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.decide.model.Decision.Children;
import dev.baton.operator.observation.Intent;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.observation.SessionRole;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The one place that says what happens next. */
public final class Decider {
  private Decider() {}

  public static Decision decide(
      Intent intent, FlinkDeploymentStatus status, Observation seen, Instant now) {
    if (ForeignStatus.is(intent, status)) {
      FlinkDeploymentStatus blank = ForeignStatus.replacement(status, seen);
      // A deletion goes on even if no status can be written.
      return intent.deletedAt() != null
          ? decide(intent, blank, seen, now)
          : new Decision(blank, List.of(), List.of(ForeignStatus.NOTICE), Children.LEAVE, now);
    }
    Pass pass = new Pass(intent, status, seen, now);
    boolean statusLost = seen.highestCluster() > status.sequence() || status.lacksItsRun();
    Instant deletedAt = intent.deletedAt();
    if (statusLost && deletedAt == null) {
      int cluster = Math.max(seen.highestCluster(), status.sequence());
      return refuse(intent, status, Reason.STATUS_LOST, statusLost(cluster), now);
    }
    if (seen.sessionRole() instanceof SessionRole.SessionCluster hostedJobs) {
      return SessionDecider.decide(pass, hostedJobs.jobs());
    }
    if (deletedAt != null) {
      return Teardown.decide(pass, deletedAt);
    }

    // First learn what has become of the attempts and the clusters.
    if (!RunWatch.follow(pass)) {
      return Conclusion.undecided(pass);
    }
    MainWatch.follow(pass);
    Taking.follow(pass);
    Clusters.forgetGone(pass);
    Berths.follow(pass);
    CandidateWatch.follow(pass);
    Setbacks.forgetIfMoot(pass);

    // Then take the next step towards the goal.
    Report report = advance(pass, Goals.choose(pass));
    Stopping.withdrawIfUnwanted(pass);
    Clusters.settle(pass);

    // Snapshots and their deletion use whatever room the job leaves.
    if (seen.snapshotsView() != null) {
      Listings.advance(pass);
      Taking.advance(pass);
      History.expire(pass);
      Sweeping.advance(pass);
    }

    return Conclusion.of(pass, Conclusion.withTrouble(pass, report), Children.MAINTAIN);
  }

  /** Stalls with the records and the children left exactly as they are. */
  public static Decision refuse(
      Intent intent, FlinkDeploymentStatus status, Reason reason, String message, Instant now) {
    Observation nothing =
        new Observation(
            Map.of(),
            Map.of(),
            Map.of(),
            Observation.Leftovers.NONE,
            0,
            false,
            SessionRole.NONE,
            null);
    Pass pass = new Pass(intent, status, nothing, now);
    return Conclusion.of(pass, Report.of(Phase.WAITING, reason, message), Children.LEAVE);
  }

  private static Report advance(Pass pass, Goal goal) {
    Report inPlace = Rescaling.advance(pass, goal);
    if (inPlace != null) {
      return inPlace;
    }
    if (goal instanceof Goal.Start start) {
      Report step = Handover.advance(pass, start);
      return Objects.requireNonNullElse(LostNodes.holdUpTheFence(pass), step);
    }
    if (goal instanceof Goal.Vacate vacate) {
      return vacate(pass, vacate.why());
    }
    return goal instanceof Goal.Suspend ? suspend(pass) : keep(pass);
  }

  private static Report vacate(Pass pass, String why) {
    pass.candidate = null;
    Run live = pass.live();
    return live != null
        ? Stopping.advance(pass, live, pass.policy.keepsState())
        : Report.of(Phase.WAITING, Reason.SESSION_UNAVAILABLE, why);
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
      return Stopping.advance(pass, live, pass.policy.keepsState());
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
        + " belongs to this resource, but status has no record of it, so Baton cannot tell where the newest state is and touches nothing. Delete the resource and apply it again: it then goes on from the newest state in its checkpoint directory.";
  }
}
