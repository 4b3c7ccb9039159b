package dev.baton.operator.decide.model;

import java.util.Optional;

/** The result of a step. */
public sealed interface Verdict {
  /** The step has nothing left to do, so the next one is taken in the same decision. */
  record Done() implements Verdict {}

  /**
   * No further step is taken in this decision, and the conditions say why.
   *
   * @param phase present only if the resource is in another phase than that of the step's row
   */
  record Wait(Report report, Optional<Phase> phase) implements Verdict {
    public Summary summary(Phase ofRow) {
      return new Summary(phase.orElse(ofRow), report);
    }
  }

  /** The candidate cannot succeed, and is dropped. A job that still runs is left running. */
  record Drop(Reason reason, String message, Retry retry) implements Verdict {}

  /** When a dropped change is tried again. A recovery or a rollback is always retried. */
  enum Retry {
    WITH_BACK_OFF,
    AFTER_SPEC_CHANGE
  }

  static Verdict done() {
    return new Done();
  }

  static Wait waiting(Reason reason, String message) {
    return waiting(Report.of(reason, message));
  }

  static Wait waiting(Report report) {
    return new Wait(report, Optional.empty());
  }

  static Wait waiting(Summary summary) {
    return waitingIn(summary.phase(), summary.report());
  }

  static Wait waitingIn(Phase phase, Report report) {
    return new Wait(report, Optional.of(phase));
  }

  /** Waits if there is something to report, and is done otherwise. */
  static Verdict waitingIf(Optional<Report> report) {
    return report.isPresent() ? waiting(report.get()) : done();
  }

  static Drop dropAndRetry(Reason reason, String message) {
    return new Drop(reason, message, Retry.WITH_BACK_OFF);
  }

  static Drop dropForGood(Reason reason, String message) {
    return new Drop(reason, message, Retry.AFTER_SPEC_CHANGE);
  }

  default boolean isDone() {
    return this instanceof Done;
  }
}
