package dev.baton.operator.decide.step;

import dev.baton.api.status.StartProblem;
import dev.baton.operator.decide.cluster.StartProblems;
import dev.baton.operator.decide.cluster.StartUp;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.NewCluster;
import dev.baton.operator.decide.model.Goal.BringUp;
import dev.baton.operator.decide.model.Verdict;

/**
 * Decides whether the new cluster starts beside the old one, or after it has gone.
 *
 * <p>{@code Auto} recreates after {@code upgrade.waitForRoom}, and only if {@code CapacityCheck} is
 * sure that the new cluster will fit. The scheduling rules and volume claims must be unchanged, and
 * one of these must hold:
 *
 * <ul>
 *   <li>A ResourceQuota refuses the pods, and the new cluster and its submitter fit all quotas
 *       without the old pods.
 *   <li>The pods lack capacity, a port or a single-writer volume, or meet anti-affinity, and are
 *       neither more nor larger than the old ones.
 * </ul>
 */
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
