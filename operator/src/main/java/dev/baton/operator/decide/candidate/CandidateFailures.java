package dev.baton.operator.decide.candidate;

import dev.baton.api.status.Outcome;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.RetryState;
import dev.baton.operator.decide.goal.Goals;
import dev.baton.operator.decide.model.CandidateState;
import dev.baton.operator.decide.model.Draft;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Retries;
import dev.baton.operator.decide.model.Verdict;

/** Drops a candidate that cannot succeed, and records when its goal is tried again. */
public final class CandidateFailures {
  private CandidateFailures() {}

  public static Report record(Draft draft, Verdict.Drop drop) {
    Start goal = Start.of(draft.candidate());
    // The failure of a candidate that the spec has moved on from must not hold back the new spec.
    boolean ofThisSpec = Goals.requested(draft).filter(draft::hasCandidateFor).isPresent();
    draft.discardCandidate();
    if (goal.purpose() == Purpose.MOVE) {
      RetryState failure = Retries.changeFailed(draft, draft.moveFailure(), drop);
      draft.recordMoveFailure(failure);
      return Report.of(failure);
    }
    if (goal.repairs()) {
      return Report.of(Retries.recordFailedRepair(draft, drop));
    }
    RetryState failure = Retries.changeFailed(draft, draft.upgradeFailure(), drop);
    if (ofThisSpec) {
      draft.recordUpgradeFailure(failure);
    }
    return Report.of(failure);
  }

  /** A candidate that does not come up is retried, unless the old job was stopped to make room. */
  public static Verdict notComingUp(Draft draft, Reason reason, String message) {
    boolean stoppedForIt =
        draft.candidate().recreate()
            && draft.candidateState() == CandidateState.CHECKED
            && draft.jobEndedAs(Outcome.STOPPED);
    return stoppedForIt
        ? Verdict.dropForGood(reason, message)
        : Verdict.dropAndRetry(reason, message);
  }
}
