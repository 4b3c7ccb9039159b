package dev.baton.operator.decide.step;

import dev.baton.operator.decide.model.Draft;
import dev.baton.operator.decide.model.Goal.Delete;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.session.SessionShutdown;

/** Keeps a deleted session's clusters until its jobs have stopped with their state. */
public final class AwaitSessionJobs implements Step<Delete> {
  @Override
  public Verdict take(Draft draft, Delete goal) {
    return SessionShutdown.advance(draft, goal.deletedAt());
  }
}
