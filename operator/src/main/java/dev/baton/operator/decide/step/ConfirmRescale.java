package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Verdict;

/** Keeps a rescale that is ready from stopping the job until its load has lasted. */
public final class ConfirmRescale implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    return draft.autoscaling().pendingStep().orElseThrow().confirmed()
        ? Verdict.done()
        : Verdict.waiting(Reason.RESCALING, "Waiting to see whether the load lasts.");
  }
}
