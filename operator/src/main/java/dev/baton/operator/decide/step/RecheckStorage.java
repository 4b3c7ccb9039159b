package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.job.StopRequests;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.restore.StateSearch;

/**
 * Checks the state once more before the old job is cancelled without its last checkpoint. That may
 * have failed because the storage has gone down, in which case no job could start. The job is
 * cancelled only if the storage can still be read.
 */
public final class RecheckStorage implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    return StateSearch.run(draft, "check-again-" + StopRequests.last(draft).serial()).verdict();
  }
}
