package dev.baton.operator.decide.step;

import dev.baton.api.status.Candidate;
import dev.baton.operator.decide.candidate.Readiness;
import dev.baton.operator.decide.cluster.StartUp;
import dev.baton.operator.decide.model.Draft;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Verdict;

/** Decides whether the candidate's cluster starts beside the old one, or after it has gone. */
public final class ChooseStrategy implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    if (!Readiness.strategyIsOpen(draft)) {
      return Verdict.done();
    }
    Candidate candidate = draft.candidate();
    int cluster = candidate.attempt().cluster();
    boolean recreate =
        StartUp.recreates(draft, cluster, candidate.recreate(), candidate.obstacle());
    if (recreate != candidate.recreate()) {
      draft.changeStrategy(recreate);
      if (recreate) {
        StartUp.announceRecreation(draft, cluster, "the job pauses");
      }
    }
    return Verdict.done();
  }
}
