package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal.BringUp;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Verdict;

/**
 * Waits while the operator runs as many upgrades as it may. Only what works can afford to wait: the
 * change to a job that is not healthy may be what mends it. A move waits as an upgrade does, and so
 * does a session's new cluster.
 */
public final class AwaitTurn implements Step<BringUp> {
  @Override
  public Verdict take(Draft draft, BringUp goal) {
    if (draft.observed().constraints().hasTurn()) {
      return Verdict.done();
    }
    draft.effects().queueForTurn();
    return Verdict.waiting(
        Reason.WAITING_FOR_TURN,
        "The running version stays until it is this upgrade's turn: the operator is running as many as the chart's operator.maxConcurrentUpgrades allows.");
  }
}
