package dev.baton.operator.decide.step;

import dev.baton.operator.decide.candidate.Readiness;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Verdict;

/**
 * Waits for the candidate's TaskManagers and warms them up, so that neither costs downtime. Once
 * they have registered, a throw-away job warms their JVMs and reads the storage from each.
 */
public final class WarmUpCluster implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    return Readiness.besideOldJob(draft);
  }
}
