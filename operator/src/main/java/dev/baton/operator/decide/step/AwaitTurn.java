package dev.baton.operator.decide.step;

import dev.baton.operator.decide.cluster.StartUp;
import dev.baton.operator.decide.model.Draft;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Verdict;

/**
 * Waits while the operator runs as many upgrades as it may. A repair never waits, and neither does
 * the change to a job that is not healthy, since it may be the cure.
 */
public final class AwaitTurn implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    return goal.repairs() || !draft.jobHealthy() ? Verdict.done() : StartUp.awaitTurn(draft);
  }
}
