package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal.Delete;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.snapshot.SnapshotRequests;
import dev.baton.operator.decide.snapshot.Sweeps;

/** Rules out a rollback, collects the result of a requested snapshot, and cancels the sweeper. */
public final class EndBackgroundWork implements Step<Delete> {
  @Override
  public Verdict take(Draft draft, Delete goal) {
    draft.job().ruleOutRollback();
    draft.standby().discard();
    SnapshotRequests.track(draft);
    Sweeps.cancel(draft);
    return Verdict.done();
  }
}
