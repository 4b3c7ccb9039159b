package dev.baton.operator.decide.model;

import dev.baton.api.status.RetryState;
import dev.baton.api.status.StartProblem;

/**
 * What the conditions are to say.
 *
 * @param stalled whether a person has to act before Baton can go on
 */
public record Report(Reason reason, String message, boolean stalled) {
  /** Text from users' processes goes into status, whose size etcd limits. */
  private static final int LONGEST_QUOTE = 3000;

  public static Report of(Reason reason, String message) {
    return new Report(reason, message, reason.kind() == Reason.Kind.STALLS);
  }

  /** Reports a recorded failure, and says whether it is tried again. */
  public static Report of(RetryState failure) {
    Reason reason = Reason.of(failure.reason());
    boolean repeated =
        reason.kind() == Reason.Kind.STALLS_IF_REPEATED && failure.count() >= RetryState.REPEATED;
    String next =
        failure.retryAt() == null
            ? " Baton waits for the spec to change."
            : " Baton tries again with back-off.";
    return new Report(
        reason, failure.message() + next, repeated || reason.kind() == Reason.Kind.STALLS);
  }

  public static Report of(StartProblem problem) {
    return of(Reason.of(problem.reason()), problem.message());
  }

  /** Ends someone else's text with a full stop, so that more can follow it. */
  public static String sentence(String text) {
    String trimmed = text.strip();
    if (trimmed.length() > LONGEST_QUOTE) {
      return trimmed.substring(0, LONGEST_QUOTE) + "….";
    }
    return trimmed.endsWith(".") ? trimmed : trimmed + ".";
  }

  public boolean ready() {
    return reason.kind() == Reason.Kind.READY;
  }

  /** Whether something is wrong, as opposed to ready or under way. */
  public boolean isProblem() {
    return !ready() && reason.kind() != Reason.Kind.STEP;
  }

  public Report and(String more) {
    return new Report(reason, message + " " + more, stalled);
  }

  public Report stalling() {
    return new Report(reason, message, true);
  }
}
