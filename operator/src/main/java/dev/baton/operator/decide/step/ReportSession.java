package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.session.SessionSummary;

/**
 * Reports the session's open clusters, and the jobs that are moving between them. The phase is
 * {@code Moving} until the jobs have left every cluster but the one that serves.
 *
 * <p>Before a recreation, the walk waits here while batch jobs finish, the others then stop with
 * their state, and the old cluster ends.
 */
public final class ReportSession implements Step<Goal> {
  @Override
  public Verdict take(Draft draft, Goal goal) {
    return Verdict.waiting(SessionSummary.afterUpdate(draft, goal));
  }
}
