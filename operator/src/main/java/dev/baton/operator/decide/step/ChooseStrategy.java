package dev.baton.operator.decide.step;

import dev.baton.api.status.StartProblem;
import dev.baton.operator.decide.cluster.StartProblems;
import dev.baton.operator.decide.cluster.StartUp;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.NewCluster;
import dev.baton.operator.decide.model.Goal.BringUp;
import dev.baton.operator.decide.model.Verdict;

/** Decides whether the new cluster starts beside the old one, or after it has gone. */
public final class ChooseStrategy implements Step<BringUp> {
  @Override
  public Verdict take(Draft draft, BringUp goal) {
    NewCluster cluster = draft.newCluster();
    boolean recreate =
        switch (draft.policy().strategy()) {
          case HANDOVER -> false;
          case RECREATE -> true;
          // All of a session's jobs would pause, and some of them may be unable to stop with state.
          case AUTO ->
              cluster.recreate()
                  || (!(draft.isSessionCluster() && goal.moves()) && hasWaitedForRoom(draft));
        };
    if (recreate != cluster.recreate()) {
      cluster.changeStrategy(recreate);
      if (recreate) {
        announceRecreation(draft);
      }
    }
    return Verdict.done();
  }

  private static boolean hasWaitedForRoom(Draft draft) {
    StartProblem problem = draft.newCluster().startProblem();
    return StartUp.wouldFitWithoutOldPods(draft)
        && problem != null
        && draft.elapsed(problem.since(), StartProblems.waitForRoom(draft));
  }

  private static void announceRecreation(Draft draft) {
    draft.inform(
        "Recreating",
        "Cluster "
            + draft.newCluster().cluster()
            + " will start once the old one has gone, so "
            + (draft.isSessionCluster() ? "the jobs pause" : "the job pauses")
            + " for as long as that takes.");
  }
}
