package dev.baton.operator.decide.goal;

import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Run;
import dev.baton.api.status.Version;
import dev.baton.api.status.Watch;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.Retries;
import dev.baton.operator.decide.job.Durability;
import dev.baton.operator.decide.job.Proof;
import dev.baton.operator.decide.job.Reruns;
import dev.baton.operator.decide.job.TaskFailures;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.observation.FlinkView.KnownJob;
import java.time.Instant;
import java.util.Optional;

/**
 * Watches a new version beyond its first checkpoint. From then on its state cannot be given up,
 * since output may have been committed with it. So if it keeps failing, it is <em>reverted</em>:
 * the last good code goes on from the newest state.
 */
public final class Watches {

  private Watches() {}

  /** Follows the watched job, until it has shown that it works or nothing is left to watch. */
  public static void track(Draft draft) {
    Watch watch = draft.versions().watch();
    if (watch == null) {
      return;
    }
    KnownJob job = draft.job().inFlink();
    if (!applies(draft, watch) || hasPassed(draft)) {
      draft.versions().endWatch();
    } else if (job != null && draft.job().state() == RunState.RUNNING) {
      // A checkpoint shows that a failure has passed, and the next regular one may be far off.
      TaskFailures.last(TaskFailures.sinceLastCheckpoint(draft))
          .flatMap(failure -> Proof.checkpointRequest(draft, job, failure.at()))
          .ifPresent(draft.effects()::addUnlessJobStops);
    }
  }

  /** Begins, keeps or ends the watch for the job that has just been released. */
  public static void afterRelease(Draft draft) {
    Purpose purpose = draft.job().attempt().purpose();
    Fallback target = draft.job().rollbackTarget();
    if (purpose.undoes() || purpose == Purpose.REDEPLOY) {
      draft.versions().endWatch();
    } else if (target != null && (purpose == Purpose.UPGRADE || purpose == Purpose.RESUME)) {
      draft.versions().beginWatch(target.run().attempt().version());
    }
    track(draft);
  }

  /** When the watch ends, provided that the job has had records by then. */
  public static Optional<Instant> end(Draft draft) {
    return Optional.ofNullable(draft.job().run().progress().provenAt())
        .map(at -> at.plus(draft.policy().rollout().watchPeriod()));
  }

  /** The version whose code is to come back now, if any. */
  static Optional<Version> revertTarget(Draft draft) {
    Watch watch = draft.versions().watch();
    boolean possible =
        watch != null
            && watch.refusal() == null
            && !draft.job().canRollBack()
            && draft.hasRevision(watch.previous())
            && Durability.checkpointsAreDurable(draft)
            && !Reruns.staysDown(draft);
    return watch != null && possible && fails(draft)
        ? Optional.of(watch.previous())
        : Optional.empty();
  }

  private static boolean fails(Draft draft) {
    if (draft.job().hasEnded()) {
      // Flink has given up on it more than once, or did so while the revert was being prepared.
      return draft.candidate().hasPurpose(Purpose.REVERT)
          || (draft.job().endedAs(Outcome.FAILED) && Retries.keepsFailing(draft));
    }
    return TaskFailures.keepsFailing(draft);
  }

  private static boolean applies(Draft draft, Watch watch) {
    Run run = draft.job().run();
    return draft.policy().rollback()
        && !draft.policy().rollout().watchPeriod().isZero()
        && !draft.job().isSuspended()
        && !Reruns.finished(run)
        && run.launch().checkpointing() == Checkpointing.PERIODIC
        && !watch.previous().revision().equals(run.attempt().version().revision());
  }

  private static boolean hasPassed(Draft draft) {
    KnownJob job = draft.job().inFlink();
    return end(draft).filter(draft::reached).isPresent()
        && job != null
        && job.details().hasRecords()
        && draft.job().isHealthy()
        && TaskFailures.isQuiet(draft)
        && !draft.candidate().hasPurpose(Purpose.REVERT);
  }
}
