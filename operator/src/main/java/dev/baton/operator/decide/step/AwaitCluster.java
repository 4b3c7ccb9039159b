package dev.baton.operator.decide.step;

import dev.baton.operator.decide.candidate.Readiness;
import dev.baton.operator.decide.hosting.ClusterStates;
import dev.baton.operator.decide.hosting.Fencing;
import dev.baton.operator.decide.model.BuiltJob;
import dev.baton.operator.decide.model.Draft;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Phase;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Verdict;

/**
 * Waits for the candidate's cluster. After a handover it is ready already, so this takes time only
 * for a first start, a recovery or a recreation.
 */
public final class AwaitCluster implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    if (Readiness.clusterIsReady(draft)) {
      // On a version of Flink that Baton was not tested with, the warm-up job is a required test.
      return BuiltJob.of(draft).graph().needsWarmUp() ? Readiness.warmUp(draft) : Verdict.done();
    }
    return ClusterStates.candidateIsReserved(draft)
        ? Verdict.waitingIn(Phase.FENCING, Fencing.waitingForPods(draft, Reason.FENCING))
        : Readiness.waitForCluster(draft);
  }
}
