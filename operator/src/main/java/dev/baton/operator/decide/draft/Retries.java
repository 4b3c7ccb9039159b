package dev.baton.operator.decide.draft;

import dev.baton.api.status.RetryState;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.decide.model.Verdict;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Counts failures, and sets the back-off that follows them. Status keeps each as a RetryState. */
public final class Retries {
  private static final Duration FIRST_RETRY = Duration.ofSeconds(10);
  private static final Duration LAST_RETRY = Duration.ofMinutes(5);

  /** The longest that a job which is down waits for another try at its recovery. */
  private static final Duration LAST_REPAIR_RETRY = Duration.ofMinutes(2);

  /** A job that ran this long was not in a crash loop, so its recovery does not wait. */
  private static final Duration SETTLED = Duration.ofMinutes(1);

  /** After a job has run this long, its earlier failures no longer count. */
  private static final Duration STABLE = Duration.ofMinutes(10);

  private static final Duration SLOW_SAVEPOINT_RETRY = Duration.ofMinutes(10);

  private Retries() {}

  /** Whether the time for another try after that failure has yet to come. */
  public static boolean backingOff(Draft draft, RetryState failure) {
    return failure.retryAt() != null && !draft.reached(failure.retryAt());
  }

  /** Whether the running version has failed at least twice in a row. */
  public static boolean keepsFailing(Draft draft) {
    return draft.failures().recovery() != null && draft.failures().recovery().count() >= 2;
  }

  /** Counts one more failure of an upgrade or a move, neither of which is urgent. */
  public static RetryState changeFailed(Draft draft, @Nullable RetryState last, Verdict.Drop drop) {
    int count = next(last);
    Duration delay =
        drop.retry() == Verdict.Retry.AFTER_SPEC_CHANGE
            ? null
            : Timeouts.doubling(FIRST_RETRY, count - 1, LAST_RETRY);
    return failure(draft, count, drop.reason(), drop.message(), delay);
  }

  /** The wait before a version that has been undone so many times is tried again. */
  public static RetryState afterUndo(Draft draft, int count, Reason reason, String message) {
    return failure(
        draft, count, reason, message, Timeouts.doubling(FIRST_RETRY, count - 1, LAST_RETRY));
  }

  /** Counts a repair that could not even start. That is at least the version's second failure. */
  public static RetryState recordFailedRepair(Draft draft, Verdict.Drop drop) {
    int count = Math.max(2, next(draft.failures().recovery()));
    RetryState failure = failure(draft, count, drop.reason(), drop.message(), repairDelay(count));
    draft.failures().recordRecovery(failure);
    return failure;
  }

  /** Counts the unrequested end of a job or a session's cluster. The first recovery is at once. */
  public static void recordCrash(
      Draft draft, @Nullable Instant upSince, Reason reason, String message) {
    Duration lasted = upSince == null ? Duration.ZERO : Duration.between(upSince, draft.now());
    int count = lasted.compareTo(STABLE) >= 0 ? 1 : next(draft.failures().recovery());
    Duration delay = lasted.compareTo(SETTLED) >= 0 ? Duration.ZERO : repairDelay(count);
    draft.failures().recordRecovery(failure(draft, count, reason, message, delay));
    draft.warn(reason.text(), message);
  }

  /**
   * A failed stop makes the job fail over, so after a few tries the next ones are far apart. From
   * the third failure on, the wait is 10 min, and doubles up to an hour.
   */
  public static RetryState savepointFailed(Draft draft, @Nullable RetryState last, String cause) {
    int count = next(last);
    Duration delay =
        count < RetryState.REPEATED
            ? Timeouts.FAILOVER
            : Timeouts.doubling(
                SLOW_SAVEPOINT_RETRY, count - RetryState.REPEATED, Duration.ofHours(1));
    String message =
        "The job could not be stopped with a savepoint, and runs on: "
            + Report.sentence(cause)
            + " To replace it from its last checkpoint instead, set spec.job.upgradeMode to last-state.";
    return failure(draft, count, Reason.SAVEPOINT_FAILED, message, delay);
  }

  /** A failure that is not tried again until the spec changes. */
  public static RetryState forGood(Draft draft, Reason reason, String message) {
    return failure(draft, 1, reason, message, null);
  }

  private static Duration repairDelay(int count) {
    return count <= 1
        ? Duration.ZERO
        : Timeouts.doubling(Duration.ofSeconds(2), count - 2, LAST_REPAIR_RETRY);
  }

  private static int next(@Nullable RetryState last) {
    return last == null ? 1 : last.count() + 1;
  }

  private static RetryState failure(
      Draft draft, int count, Reason reason, String message, @Nullable Duration delay) {
    return new RetryState(
        draft.intent().generation(),
        count,
        reason.text(),
        message,
        delay == null ? null : draft.now().plus(delay));
  }
}
