package dev.baton.operator.decide.step;

import dev.baton.api.status.StartProblem;
import dev.baton.operator.decide.cluster.StartProblems;
import dev.baton.operator.decide.cluster.StartUp;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.SessionDraft;
import dev.baton.operator.decide.model.Goal.StartCluster;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.session.SessionGoals;

/**
 * Waits while a pod of a session's next cluster cannot start. That may last for ever, unless the
 * jobs are down and the last version could serve them, or a drain is waiting. The cluster is then
 * dropped, as it is if the node of one of its pods is lost.
 */
public final class CheckNewPods implements Step<StartCluster> {
  @Override
  public Verdict take(Draft draft, StartCluster goal) {
    Verdict nodes = StartUp.requireNodes(draft);
    if (!nodes.isDone()) {
      return nodes;
    }
    return StartProblems.record(draft, StartProblems.ofNewPods(draft))
        .map(problem -> blocked(draft, goal, problem))
        .orElse(Verdict.done());
  }

  private static Verdict blocked(Draft draft, StartCluster goal, StartProblem problem) {
    SessionDraft session = draft.session();
    boolean lasted = draft.elapsed(problem.since(), StartProblems.tolerance(draft, problem));
    boolean otherCouldServe =
        session.open().isEmpty() && session.served() != null && !goal.repairs();
    boolean roomIsBeingMade =
        StartProblems.lacksRoom(problem)
            && !goal.moves()
            && draft.clusters().count() > 1
            && (session.open().isEmpty() || StartUp.wouldFitWithoutOldPods(draft));
    return (otherCouldServe || SessionGoals.move(draft).isPresent()) && lasted && !roomIsBeingMade
        ? StartUp.notComingUp(draft, Reason.of(problem.reason()), problem.message())
        : Verdict.waiting(StartProblems.report(draft, problem));
  }
}
