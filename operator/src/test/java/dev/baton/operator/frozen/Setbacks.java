package dev.baton.operator.frozen;

import dev.baton.api.status.Candidate;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.RetryState;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Counts failures and sets the back-off that follows them. */
final class Setbacks {
  private static final Duration FIRST_RETRY = Duration.ofSeconds(10);
  private static final Duration LAST_RETRY = Duration.ofMinutes(5);

  /** The longest that a job which is down waits for another try at its recovery. */
  private static final Duration LAST_REPAIR_RETRY = Duration.ofMinutes(2);

  /** A run this long was no part of a crash loop, so its recovery does not wait. */
  private static final Duration SETTLED = Duration.ofMinutes(1);

  /** A run this long wipes the slate clean. */
  private static final Duration STABLE = Duration.ofMinutes(10);

  private static final Duration SLOW_SAVEPOINT_RETRY = Duration.ofMinutes(10);

  private Setbacks() {}

  /** Drops the candidate. The same spec is tried again later. */
  static Report candidateFailed(Pass pass, Candidate candidate, Reason reason, String message) {
    return drop(pass, candidate, reason, message, false);
  }

  /** Drops the candidate. Trying the same spec again would fail, or stop the job, again. */
  static Report candidateRejected(Pass pass, Candidate candidate, Reason reason, String message) {
    return drop(pass, candidate, reason, message, true);
  }

  private static Report drop(
      Pass pass, Candidate candidate, Reason reason, String message, boolean forGood) {
    Goal.Start asked = Goals.asked(pass);
    pass.candidate = null;
    if (candidate.attempt().purpose() == Purpose.MOVE) {
      RetryState failure =
          retried(
              pass,
              pass.tenancy == null ? null : pass.tenancy.moveFailure(),
              reason,
              message,
              forGood);
      Berths.moveFailed(pass, failure);
      return Report.of(Phase.WAITING, failure);
    }
    if (Goal.Start.of(candidate).repairs()) {
      return Report.of(Phase.WAITING, repairFailed(pass, reason, message));
    }
    RetryState setback = retried(pass, pass.upgradeFailure, reason, message, forGood);
    if (asked != null && asked.servedBy(candidate)) {
      pass.upgradeFailure = setback;
    }
    return Report.of(Phase.WAITING, setback);
  }

  /** Counted as at least the second failure: a version that cannot even start keeps failing. */
  static RetryState repairFailed(Pass pass, Reason reason, String message) {
    int count = Math.max(2, next(pass.recoveryFailure));
    pass.recoveryFailure = setback(pass, count, reason, message, repairDelay(count));
    return pass.recoveryFailure;
  }

  /** One more failure of something that the running version does not wait for. */
  static RetryState retried(
      Pass pass, @Nullable RetryState last, Reason reason, String message, boolean forGood) {
    int count = next(last);
    Duration delay = forGood ? null : Patience.doubling(FIRST_RETRY, count - 1, LAST_RETRY);
    return setback(pass, count, reason, message, delay);
  }

  /** A rollback can put in place the very spec whose own attempt had failed. */
  static void forgetIfMoot(Pass pass) {
    if (pass.upgradeFailure != null && Goals.asked(pass) == null) {
      pass.upgradeFailure = null;
    }
  }

  /** Counts the unasked end of a run or a session's cluster. The first recovery is immediate. */
  static void died(Pass pass, @Nullable Instant provenAt, Reason reason, String message) {
    Duration lasted = provenAt == null ? Duration.ZERO : Duration.between(provenAt, pass.now);
    int count = lasted.compareTo(STABLE) >= 0 ? 1 : next(pass.recoveryFailure);
    Duration delay = lasted.compareTo(SETTLED) >= 0 ? Duration.ZERO : repairDelay(count);
    pass.recoveryFailure = setback(pass, count, reason, message, delay);
  }

  /** A failed stop makes the job fail over, so after a few tries the next ones are far apart. */
  static RetryState savepointFailed(Pass pass, @Nullable RetryState last, String cause) {
    int count = next(last);
    Duration delay =
        count < Report.REPEATED
            ? Patience.FAILOVER
            : Patience.doubling(SLOW_SAVEPOINT_RETRY, count - Report.REPEATED, Duration.ofHours(1));
    String message =
        "The job could not be stopped with a savepoint, and runs on: "
            + Report.sentence(cause)
            + " To replace it from its last checkpoint instead, set spec.job.upgradeMode to last-state.";
    return setback(pass, count, Reason.SAVEPOINT_FAILED, message, delay);
  }

  /** A failure that only another spec can mend. */
  static RetryState forGood(Pass pass, Reason reason, String message) {
    return setback(pass, 1, reason, message, null);
  }

  private static Duration repairDelay(int count) {
    return count <= 1
        ? Duration.ZERO
        : Patience.doubling(Duration.ofSeconds(2), count - 2, LAST_REPAIR_RETRY);
  }

  private static int next(@Nullable RetryState last) {
    return last == null ? 1 : last.count() + 1;
  }

  private static RetryState setback(
      Pass pass, int count, Reason reason, String message, @Nullable Duration delay) {
    return new RetryState(
        pass.intent.generation(),
        count,
        reason.text(),
        message,
        delay == null ? null : pass.now.plus(delay));
  }
}
