package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.hosting.Fencing;
import dev.baton.operator.decide.model.Goal.StartCluster;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.session.SessionClusters;

/** Waits for the pods of a session's second cluster to end, so that a new one is not a third. */
public final class AwaitRetiredCluster implements Step<StartCluster> {
  @Override
  public Verdict take(Draft draft, StartCluster goal) {
    if (draft.clusters().count() <= 1) {
      return Verdict.done();
    }
    SessionClusters.updateStatesAndSizes(draft);
    return Verdict.waiting(Fencing.waitingForPods(draft, Reason.PREPARING));
  }
}
