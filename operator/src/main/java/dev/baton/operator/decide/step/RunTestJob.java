package dev.baton.operator.decide.step;

import dev.baton.operator.decide.candidate.Readiness;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Verdict;

/** Requires the warm-up job to have run, as a test of a version of Flink that is new to Baton. */
public final class RunTestJob implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    return Readiness.warmUp(draft);
  }
}
