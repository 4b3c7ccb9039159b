package dev.baton.operator.decide.step;

import dev.baton.operator.decide.cluster.LostNodes;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Verdict;

/** Waits until no pod is left of a deleted resource of the same name, whose job may still run. */
public final class RemovePredecessorPods implements Step<Goal> {
  @Override
  public Verdict take(Draft draft, Goal goal) {
    return LostNodes.awaitLeftovers(draft);
  }
}
