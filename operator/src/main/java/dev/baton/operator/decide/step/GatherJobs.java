package dev.baton.operator.decide.step;

import dev.baton.api.status.OpenCluster;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal.StartCluster;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.session.SessionClusters;
import dev.baton.operator.decide.session.SessionSummary;

/**
 * Waits for a session with two outdated clusters to be down to one. The jobs gather on the older
 * one, since a job that cannot move to the newer one would hold up every later spec. They never
 * return to nodes that are being drained.
 */
public final class GatherJobs implements Step<StartCluster> {
  @Override
  public Verdict take(Draft draft, StartCluster goal) {
    OpenCluster older = draft.session().open().get(0);
    if (!SessionClusters.jobsToMove(draft).isEmpty() && !draft.drain().isOf(older.number())) {
      draft.session().serveFrom(older);
    }
    return Verdict.waiting(SessionSummary.afterUpdate(draft, goal));
  }
}
