package dev.baton.operator.decide.step;

import dev.baton.api.status.StartProblem;
import dev.baton.operator.decide.cluster.Obstacles;
import dev.baton.operator.decide.cluster.StartUp;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.SessionDraft;
import dev.baton.operator.decide.model.Goal.StartCluster;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Verdict;

/**
 * Waits while a pod of a session's next cluster cannot start. That may last for ever, unless the
 * jobs are down and the last version could serve them.
 */
public final class CheckNewPods implements Step<StartCluster> {
  @Override
  public Verdict take(Draft draft, StartCluster goal) {
    Verdict nodes = StartUp.requireNodes(draft);
    if (!nodes.isDone()) {
      return nodes;
    }
    return Obstacles.record(draft, Obstacles.ofNewPods(draft))
        .map(obstacle -> blocked(draft, goal, obstacle))
        .orElse(Verdict.done());
  }

  private static Verdict blocked(Draft draft, StartCluster goal, StartProblem obstacle) {
    SessionDraft session = draft.session();
    boolean lasted = draft.elapsed(obstacle.since(), Obstacles.tolerance(draft, obstacle));
    boolean otherCouldServe =
        session.open().isEmpty() && session.served() != null && !goal.repairs();
    boolean roomIsBeingMade = Obstacles.lacksRoom(obstacle) && draft.clusters().count() > 1;
    return otherCouldServe && lasted && !roomIsBeingMade
        ? StartUp.notComingUp(draft, Reason.of(obstacle.reason()), obstacle.message())
        : Verdict.waiting(Obstacles.report(draft, obstacle));
  }
}
