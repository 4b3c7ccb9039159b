package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal.Suspend;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Verdict;

/** Reports a suspended job of which no pod is left. */
public final class AwaitResume implements Step<Suspend> {
  @Override
  public Verdict take(Draft draft, Suspend goal) {
    return Verdict.waiting(
        Reason.SUSPENDED, "The job is suspended. Set spec.job.state to running to resume it.");
  }
}
