package dev.baton.operator.decide.step;

import dev.baton.api.status.Purpose;
import dev.baton.api.status.RetryState;
import dev.baton.operator.decide.model.Draft;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Retries;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.status.JobSummary;

/** Waits out the back-off that follows a dropped candidate or a crashed job. */
public final class AwaitRetry implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    RetryState failure = goal.repairs() ? draft.recoveryFailure() : draft.upgradeFailure();
    // A move has a back-off of its own, during which it is not chosen as the goal.
    if (goal.purpose() == Purpose.MOVE || failure == null || !Retries.backingOff(draft, failure)) {
      return Verdict.done();
    }
    return draft.jobActive()
        ? Verdict.waiting(JobSummary.of(draft))
        : Verdict.waiting(Report.of(failure));
  }
}
