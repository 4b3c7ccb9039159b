package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal.Serve;
import dev.baton.operator.decide.model.Verdict;

/** Lets the open cluster of the wanted version serve, so that the jobs move to it or stay on it. */
public final class ServeFromCluster implements Step<Serve> {
  @Override
  public Verdict take(Draft draft, Serve goal) {
    draft.session().serveFrom(draft.session().openWith(goal.version()).orElseThrow());
    draft.failures().clearUpgrade();
    return Verdict.done();
  }
}
