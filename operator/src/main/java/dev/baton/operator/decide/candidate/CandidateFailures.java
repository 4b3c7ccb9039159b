package dev.baton.operator.decide.candidate;

import dev.baton.api.status.Purpose;
import dev.baton.api.status.RetryState;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.Retries;
import dev.baton.operator.decide.goal.Goals;
import dev.baton.operator.decide.goal.Rescales;
import dev.baton.operator.decide.model.Goal.BringUp;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Verdict;

/** Drops a candidate that cannot succeed, and records when its goal is tried again. */
public final class CandidateFailures {
  private CandidateFailures() {}

  public static Report record(Draft draft, Verdict.Drop drop) {
    BringUp goal = draft.newCluster().goal();
    // The failure of a candidate that the spec has moved on from must not hold back the new spec.
    boolean ofThisSpec =
        draft.isSessionCluster()
            || Goals.requested(draft).filter(draft.candidate()::isFor).isPresent();
    if (draft.candidate().hasPurpose(Purpose.RESCALE)) {
      Report report = Rescales.noteDropped(draft, drop);
      draft.candidate().discard();
      return report;
    }
    draft.newCluster().discard();
    if (goal.moves()) {
      RetryState failure = Retries.changeFailed(draft, draft.failures().move(), drop);
      draft.failures().recordMove(failure);
      return Report.of(failure);
    }
    if (goal.repairs()) {
      RetryState failure = Retries.recordFailedRepair(draft, drop);
      if (goal instanceof Start start
          && start.purpose() == Purpose.REVERT
          && (drop.retry() == Verdict.Retry.AFTER_SPEC_CHANGE
              || drop.reason() == Reason.STATE_INCOMPATIBLE
              || failure.count() > RetryState.REPEATED)) {
        draft.versions().refuseRevert(drop.message());
        draft.warn(
            "RevertRefused",
            "Revision " + goal.version().revision() + " cannot come back. " + drop.message());
      }
      return Report.of(failure);
    }
    RetryState failure =
        draft.onlyChecks()
            ? Retries.forGood(draft, drop.reason(), drop.message())
            : Retries.changeFailed(draft, draft.failures().upgrade(), drop);
    if (ofThisSpec) {
      draft.failures().recordUpgrade(failure);
      if (draft.job().exists()
          && Report.of(failure).stalled()
          && !goal.version().revision().equals(draft.job().attempt().version().revision())) {
        draft.versions().recordRefused(goal.version().revision(), drop.reason());
      }
    }
    return Report.of(failure);
  }
}
