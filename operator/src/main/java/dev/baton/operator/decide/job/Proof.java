package dev.baton.operator.decide.job;

import dev.baton.api.status.Outcome;
import dev.baton.api.status.Run;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Ids;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.FlinkView.KnownJob;
import dev.baton.operator.observation.TaskFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** The rules by which a new job proves that it works, which is by completing a checkpoint. */
public final class Proof {
  private Proof() {}

  /** The time that the current job has to complete its first checkpoint. */
  public static Duration timeLimit(Draft draft) {
    return Timeouts.longer(
        draft.policy().readinessTimeout(), draft.job().launch().checkpointTimeout());
  }

  /**
   * The request for a checkpoint that has been wanted since that time, if the job can take one now.
   * Flink takes one checkpoint for each trigger id. The id changes at intervals that double, which
   * makes the requests back off.
   */
  public static Optional<Action> checkpointRequest(Draft draft, KnownJob job, Instant since) {
    if (!job.healthy() || job.checkpointInProgress()) {
      return Optional.empty();
    }
    long seconds = Math.max(0, Duration.between(since, draft.now()).toSeconds());
    int round = Long.SIZE - Long.numberOfLeadingZeros(seconds / 2);
    String triggerId = Ids.trigger(job.jobId(), "checkpoint since " + since, round);
    // This schedules a decision for the time at which the id changes next.
    draft.elapsed(since, Duration.ofSeconds(2L << round));
    return Optional.of(
        new Action.Checkpoint(draft.job().attempt().cluster(), job.jobId(), triggerId, false));
  }

  /** Whether the job's JobManager has hung or died before the job could prove itself. */
  public static boolean lostItsJobManager(Draft draft) {
    return draft.job().endedAs(Outcome.LOST)
        || (draft.job().isActive()
            && draft.clusterView(draft.job().attempt()).flink() instanceof FlinkView.Silent silent
            && draft.elapsed(silent.since(), Timeouts.SILENCE_IN_DOWNTIME));
  }

  /** Why the current job fails the health check that its spec asks for, if it does. */
  public static Optional<String> healthCheckFailure(Draft draft) {
    return Optional.ofNullable(draft.flinkJob(draft.job().run()))
        .map(job -> job.details().healthCheckFailure());
  }

  /** Says why the current job, which is being rolled back, did not prove itself. */
  public static String whyNotProven(Draft draft) {
    Run failed = draft.job().run();
    Optional<TaskFailure> decisive = TaskFailures.decisive(draft);
    if (decisive.isPresent()) {
      return (decisive.get().kind() == TaskFailure.Kind.PERMANENT
              ? "It cannot start: "
              : "It failed repeatedly before its first checkpoint: ")
          + Report.sentence(decisive.get().cause());
    }
    Optional<String> unhealthy = healthCheckFailure(draft);
    if (unhealthy.isPresent()) {
      return "It fails its health check: " + unhealthy.get() + ".";
    }
    String cause =
        draft.job().hasEnded() && !draft.job().endedAs(Outcome.STOPPED)
            ? draft.job().end().message()
            : lostItsJobManager(draft)
                ? "Its JobManager did not answer."
                : "It completed no checkpoint in "
                    + timeLimit(draft).toSeconds()
                    + " s."
                    + (failed.progress().warning() == null
                        ? ""
                        : " " + failed.progress().warning());
    KnownJob job = draft.flinkJob(failed);
    if (job != null && job.failure() != null && !cause.contains(job.failure())) {
      cause += " Its last failure: " + Report.sentence(job.failure());
    }
    return cause;
  }
}
