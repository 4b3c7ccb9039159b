package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.hosting.Fencing;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Verdict;

/**
 * Waits for the pods of the retired clusters to end, or for Flink to confirm the old job's end.
 * Pods have ended once a live read shows none of their cluster. Flink's word counts only if it
 * hears from every TaskManager. A cluster that recreates the old one gets its pods after this step.
 */
public final class AwaitOldPods implements Step<Goal> {
  @Override
  public Verdict take(Draft draft, Goal goal) {
    return Verdict.waiting(Fencing.waitingForPods(draft, Reason.FENCING));
  }
}
