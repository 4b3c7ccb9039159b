package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Verdict;

/**
 * Follows an edit that changes where the candidate takes its state from, but not its pods. The
 * candidate is then checked again.
 */
public final class UpdateStateSource implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    if (!draft.candidate().origin().equals(goal.origin())) {
      draft.candidate().changeOrigin(goal.origin());
    }
    return Verdict.done();
  }
}
