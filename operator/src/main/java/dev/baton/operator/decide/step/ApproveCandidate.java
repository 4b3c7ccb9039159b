package dev.baton.operator.decide.step;

import dev.baton.operator.decide.model.Draft;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Verdict;

/** Records that the candidate has passed every check, so that the old job may be stopped for it. */
public final class ApproveCandidate implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    draft.markChecked();
    return Verdict.done();
  }
}
