package dev.baton.operator.decide.step;

import dev.baton.operator.decide.candidate.Readiness;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Verdict;

/** Waits until the candidate's main() has built its job, and the submitter holds it. */
public final class BuildJob implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    return draft.candidate().isHoldingJob() ? Verdict.done() : Readiness.waitForMain(draft);
  }
}
