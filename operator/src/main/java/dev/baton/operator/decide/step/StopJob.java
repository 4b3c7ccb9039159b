package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.goal.Rollbacks;
import dev.baton.operator.decide.job.JobStop;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Verdict;

/** Stops the active job, with its state if that is wanted. It waits until the job has ended. */
public final class StopJob implements Step<Goal> {
  @Override
  public Verdict take(Draft draft, Goal goal) {
    boolean keepState =
        goal instanceof Start start
            ? start.stopsWithState() && !Rollbacks.isAskedFor(draft, start)
            : draft.policy().keepsState();
    return JobStop.advance(draft, keepState);
  }
}
