package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal.StartCluster;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.session.SessionClusters;
import dev.baton.operator.decide.session.SessionSummary;

/**
 * Waits for a session with two outdated clusters to be down to one. The jobs gather on the older
 * one, since a job that cannot move to the newer one would hold up every later spec.
 */
public final class GatherJobs implements Step<StartCluster> {
  @Override
  public Verdict take(Draft draft, StartCluster goal) {
    if (!SessionClusters.jobsToMove(draft).isEmpty()) {
      draft.session().serveFrom(draft.session().open().get(0));
    }
    return Verdict.waiting(SessionSummary.afterUpdate(draft, goal));
  }
}
