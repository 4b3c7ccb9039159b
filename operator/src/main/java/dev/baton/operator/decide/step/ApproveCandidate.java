package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Verdict;

/** Records that the candidate has passed every check, so that the old job may be stopped for it. */
public final class ApproveCandidate implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    draft.candidate().markChecked();
    return Verdict.done();
  }
}
