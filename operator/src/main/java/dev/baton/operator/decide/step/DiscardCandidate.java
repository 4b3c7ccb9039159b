package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Verdict;

/** Discards a candidate that the goal has no use for. That is no failure, so nothing backs off. */
public final class DiscardCandidate implements Step<Goal> {
  @Override
  public Verdict take(Draft draft, Goal goal) {
    draft.newCluster().discard();
    return Verdict.done();
  }
}
