package dev.baton.operator.frozen;

import dev.baton.api.status.RetryState;

/**
 * What the conditions are to say.
 *
 * @param stalled whether it takes a person to go on
 */
record Report(Phase phase, Reason reason, String message, boolean stalled) {
  /** So many failures in a row are no accident. */
  static final int REPEATED = 3;

  /** Text from users' processes goes into status, which etcd bounds. */
  private static final int LONGEST_QUOTE = 3000;

  static Report of(Phase phase, Reason reason, String message) {
    return new Report(phase, reason, message, reason.kind() == Reason.Kind.STALLS);
  }

  static Report of(Phase phase, RetryState setback) {
    Reason reason = Reason.of(setback.reason());
    boolean repeated =
        reason.kind() == Reason.Kind.STALLS_IF_REPEATED && setback.count() >= REPEATED;
    String next =
        setback.retryAt() == null
            ? " Baton waits for the spec to change."
            : " Baton tries again with back-off.";
    return new Report(
        phase, reason, setback.message() + next, repeated || reason.kind() == Reason.Kind.STALLS);
  }

  /** Ends someone else's text with a full stop, so that ours can follow it. */
  static String sentence(String text) {
    String trimmed = text.strip();
    if (trimmed.length() > LONGEST_QUOTE) {
      return trimmed.substring(0, LONGEST_QUOTE) + "….";
    }
    return trimmed.endsWith(".") ? trimmed : trimmed + ".";
  }

  boolean ready() {
    return reason.kind() == Reason.Kind.READY;
  }

  boolean problem() {
    return !ready() && reason.kind() != Reason.Kind.STEP;
  }

  Report and(String more) {
    return new Report(phase, reason, message + " " + more, stalled);
  }

  Report stalling() {
    return new Report(phase, reason, message, true);
  }
}
