package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal.Vacate;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Verdict;

/** Reports a session job that is down because its session has no cluster for it. */
public final class AwaitSession implements Step<Vacate> {
  @Override
  public Verdict take(Draft draft, Vacate goal) {
    return Verdict.waiting(Reason.SESSION_UNAVAILABLE, goal.why());
  }
}
