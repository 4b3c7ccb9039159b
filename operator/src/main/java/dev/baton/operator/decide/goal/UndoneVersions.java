package dev.baton.operator.decide.goal;

import dev.baton.api.config.Policy;
import dev.baton.api.status.Origin;
import dev.baton.api.status.OriginKind;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.Run;
import dev.baton.api.status.Undone;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.Retries;
import dev.baton.operator.decide.job.Proof;
import dev.baton.operator.decide.job.TaskFailures;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.TaskFailure;
import java.time.Instant;
import java.util.Optional;

/**
 * Keeps a version that was undone from being tried again, whatever else is edited. It gets another
 * try once the spec names another version or other state, or it turns out not to be at fault.
 *
 * <p>So a new {@code restartNonce} tries it again, as does a change of {@code
 * allowNonRestoredState} or {@code changedQueryState}, the mode {@code stateless}, or suspending
 * and resuming the job. A version that is not at fault is tried again with back-off.
 */
public final class UndoneVersions {
  private UndoneVersions() {}

  /** Takes note that the current job is about to be undone, while the reason can still be seen. */
  public static void record(Draft draft, Goal.Start undo) {
    Version spec = draft.intent().spec();
    Version failed = draft.job().attempt().version();
    if (spec == null || failed.equals(undo.version()) || Goals.requested(draft).isPresent()) {
      return;
    }
    Undone earlier = draft.versions().undone();
    Optional<TaskFailure> decisive = TaskFailures.decisive(draft);
    Optional<TaskFailure> failure = decisive.or(() -> TaskFailures.last(TaskFailures.all(draft)));
    boolean rollback = undo.purpose() == Purpose.ROLLBACK;
    String message =
        "Revision "
            + failed.revision()
            + " was rolled back to "
            + undo.version().revision()
            + (rollback
                ? ". " + Proof.whyNotProven(draft)
                : ", which goes on from its newest state. It kept failing: "
                    + Report.sentence(
                        failure
                            .map(TaskFailure::cause)
                            .orElseGet(
                                () ->
                                    draft.job().hasEnded()
                                        ? draft.job().end().message()
                                        : "Flink gives no cause")));
    draft
        .versions()
        .recordUndone(
            new Undone(
                spec,
                stateSettings(draft),
                message,
                failure.map(TaskFailures::fingerprint).orElse(null),
                rollback && Proof.lostItsJobManager(draft) && decisive.isEmpty(),
                earlier == null ? 1 : earlier.count() + 1,
                false));
  }

  public static void track(Draft draft) {
    Undone undone = draft.versions().undone();
    if (undone == null || draft.intent().spec() == null) {
      return;
    }
    if (!undone.version().equals(draft.intent().spec())
        || !undone.origin().equals(stateSettings(draft))
        || !draft.policy().rollback()
        || draft.policy().suspended()) {
      draft.versions().forgetUndone();
    } else if (Goals.requested(draft).isEmpty()) {
      forgetIfItWorks(draft);
    } else if (!undone.retried()) {
      holdBack(draft, undone);
    }
  }

  /** The version runs: its undoing has yet to come, has been called off, or it has been retried. */
  private static void forgetIfItWorks(Draft draft) {
    if (draft.job().run().proven()
        && draft.versions().watch() == null
        && !draft.candidate().exists()) {
      draft.versions().forgetUndone();
    }
  }

  private static void holdBack(Draft draft, Undone undone) {
    Optional<String> why = whyNotAtFault(draft, undone);
    if (why.isPresent()) {
      Reason reason = undone.accident() ? Reason.JOB_LOST : Reason.ROLLED_BACK;
      String message = undone.message() + " " + why.get();
      draft.versions().recordUndone(undone.withRetried(true));
      draft.failures().recordUpgrade(Retries.afterUndo(draft, undone.count(), reason, message));
      draft.warn(reason.text(), message);
    } else if (draft.failures().upgrade() == null) {
      draft
          .failures()
          .recordUpgrade(
              Retries.forGood(
                  draft,
                  Reason.ROLLED_BACK,
                  undone.message() + " To try it again as it is, change spec.restartNonce."));
    }
  }

  private static Optional<String> whyNotAtFault(Draft draft, Undone undone) {
    if (undone.accident() && undone.count() < RetryState.REPEATED) {
      return Optional.of("That may have nothing to do with the version.");
    }
    Run run = draft.job().run();
    Instant until =
        run.launch()
            .releasedAt()
            .plus(Timeouts.longer(draft.policy().rollout().watchPeriod(), Timeouts.START_UP));
    if (!run.attempt().purpose().undoes()) {
      return Optional.empty();
    }
    if (TaskFailures.all(draft).stream()
        .anyMatch(
            failure ->
                failure.at().isBefore(until)
                    && TaskFailures.fingerprint(failure).equals(undone.cause()))) {
      return Optional.of(
          "The old version fails in the same way, so the cause lies in the job's surroundings or its input, and not in the change.");
    }
    return run.attempt().purpose() == Purpose.REVERT && !run.proven()
        ? TaskFailures.decisive(draft)
            .map(
                failure ->
                    "But the old code fails on that state: " + Report.sentence(failure.cause()))
        : Optional.empty();
  }

  /** The settings that decide which state an upgrade starts with. */
  private static Origin stateSettings(Draft draft) {
    Policy policy = draft.policy();
    return new Origin(
            policy.keepsState() ? OriginKind.NEWEST : OriginKind.EMPTY,
            null,
            policy.allowNonRestoredState())
        .forChangedQuery(policy.rollout().changedQueryState());
  }
}
