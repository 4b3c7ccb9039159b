package dev.baton.operator.decide.step;

import dev.baton.api.status.RetryState;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.Retries;
import dev.baton.operator.decide.model.Goal.BringUp;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.status.JobSummary;

/** Waits out the back-off that follows a dropped candidate, or a crashed job or cluster. */
public final class AwaitRetry implements Step<BringUp> {
  @Override
  public Verdict take(Draft draft, BringUp goal) {
    RetryState failure = goal.repairs() ? draft.failures().recovery() : draft.failures().upgrade();
    // A move has a back-off of its own, during which it is not chosen as the goal.
    if (goal.moves() || failure == null || !Retries.backingOff(draft, failure)) {
      return Verdict.done();
    }
    return draft.job().isActive()
        ? Verdict.waiting(JobSummary.of(draft))
        : Verdict.waiting(Report.of(failure));
  }
}
