package dev.baton.operator.decide.step;

import dev.baton.operator.decide.candidate.Readiness;
import dev.baton.operator.decide.cluster.StartUp;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.hosting.Hosting;
import dev.baton.operator.decide.model.Goal.BringUp;
import dev.baton.operator.decide.model.Verdict;

/**
 * Waits for the new cluster's JobManager and TaskManagers. After a handover they are there already,
 * so a job waits here only for a first start, a recovery or a recreation.
 */
public final class AwaitCluster implements Step<BringUp> {
  @Override
  public Verdict take(Draft draft, BringUp goal) {
    // A cluster that is only now being given its pods has not begun to use up its time.
    return StartUp.isReserved(draft)
        ? StartUp.waitingFor(Hosting.of(draft).withLocation(Hosting.of(draft).missingPart()))
        : Readiness.waitForCluster(draft);
  }
}
