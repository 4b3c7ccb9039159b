package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.hosting.Hosting;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Verdict;

/** Gives the candidate the slots that its built job needs, or drops it if the spec forbids that. */
public final class SizeCluster implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    return Hosting.of(draft).provideSlots(draft.candidate().builtJob().graph());
  }
}
