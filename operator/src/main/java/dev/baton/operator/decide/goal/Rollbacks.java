package dev.baton.operator.decide.goal;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.Run;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.Retries;
import dev.baton.operator.decide.job.Durability;
import dev.baton.operator.decide.job.Proof;
import dev.baton.operator.decide.job.Reruns;
import dev.baton.operator.decide.job.TaskFailures;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Timeouts;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Says which run a new version can be rolled back to, and when that is due. */
public final class Rollbacks {
  private Rollbacks() {}

  static boolean isDue(Draft draft, Fallback target) {
    boolean unproven =
        draft.candidate().hasPurpose(Purpose.ROLLBACK)
            || draft.job().endedAs(Outcome.FAILED)
            || TaskFailures.decisive(draft).isPresent()
            || Proof.healthCheckFailure(draft).isPresent()
            // The standby is back sooner than the new version could be on another cluster.
            || (draft.standby().canStart()
                && Proof.lostItsJobManager(draft)
                && !Reruns.staysDown(draft))
            || draft.reached(deadline(draft, target));
    return unproven && draft.hasRevision(target.run().attempt().version()) && !blocked(draft);
  }

  /**
   * Whether the spec goes back to the last good revision before the new one has proven itself. The
   * new one is then cancelled as for a rollback, since it may be unable to take any snapshot.
   */
  public static boolean isAskedFor(Draft draft, Goal.Start start) {
    return returnsToTarget(draft, start)
        && Durability.checkpointsAreDurable(draft)
        && draft.job().launch().checkpointing() == Checkpointing.PERIODIC
        && (!draft.job().isHealthy()
            || draft.elapsed(draft.job().launch().releasedAt(), Timeouts.SHORT_OUTAGE));
  }

  /**
   * Whether the start is of the last good revision, be it by a rollback or by a return to the old
   * spec.
   */
  public static boolean returnsToTarget(Draft draft, Goal.Start start) {
    Fallback target = draft.job().rollbackTarget();
    return target != null
        && start.purpose() != Purpose.RECOVERY
        && target.run().attempt().version().revision().equals(start.version().revision());
  }

  /** When the current job is rolled back at the latest, unless it has completed a checkpoint. */
  public static Instant deadline(Draft draft, Fallback target) {
    return target.since().plus(Proof.timeLimit(draft));
  }

  /** What to return to if the candidate, which is about to be released, does not prove itself. */
  public static @Nullable Fallback targetForCandidate(Draft draft) {
    if (!draft.job().exists()) {
      return null;
    }
    Attempt attempt = draft.candidate().attempt();
    // If the unproven version has written a snapshot, the one before it cannot be returned to.
    Fallback earlier = draft.candidate().restorePoint().own() ? null : draft.job().rollbackTarget();
    if (attempt.purpose() == Purpose.RECOVERY) {
      return earlier;
    }
    if (!draft.policy().rollback()
        || (attempt.purpose() != Purpose.UPGRADE
            && attempt.purpose() != Purpose.RESUME
            && !attempt.purpose().relocates())) {
      return null;
    }
    Run good = endedRunWasGood(draft) ? draft.job().run() : earlier == null ? null : earlier.run();
    return good != null
            && (attempt.purpose().relocates()
                || !good.attempt().version().revision().equals(attempt.version().revision()))
        ? new Fallback(good, draft.now())
        : null;
  }

  /**
   * The old version's pods may be unable to read the new one's storage. The unproven version is
   * then better started again than left down.
   */
  private static boolean blocked(Draft draft) {
    RetryState failure = draft.failures().recovery();
    return draft.job().hasEnded()
        && !draft.job().endedAs(Outcome.STOPPED)
        && !Reruns.staysDown(draft)
        && failure != null
        && Reason.of(failure.reason()) == Reason.STORAGE_UNREACHABLE;
  }

  private static boolean endedRunWasGood(Draft draft) {
    Run run = draft.job().run();
    if (!run.proven() || !Reruns.allowedAfterInterruption(draft)) {
      return false;
    }
    return switch (draft.job().end().outcome()) {
      case STOPPED -> run.stop() != null && run.stop().wasHealthy();
      case LOST, CANCELLED -> !Retries.keepsFailing(draft);
      case FAILED, FINISHED -> false;
    };
  }
}
