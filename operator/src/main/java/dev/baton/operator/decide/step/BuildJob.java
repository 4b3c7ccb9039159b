package dev.baton.operator.decide.step;

import dev.baton.operator.decide.candidate.Readiness;
import dev.baton.operator.decide.model.BuiltJob;
import dev.baton.operator.decide.model.Draft;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Verdict;

/** Waits until the candidate's main() has built its job, and the submitter holds it. */
public final class BuildJob implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    return BuiltJob.find(draft).isPresent() ? Verdict.done() : Readiness.waitForMain(draft);
  }
}
