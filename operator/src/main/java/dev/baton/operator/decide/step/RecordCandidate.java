package dev.baton.operator.decide.step;

import dev.baton.api.spec.UpgradeStrategy;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.Purpose;
import dev.baton.operator.decide.candidate.Readiness;
import dev.baton.operator.decide.cluster.StartUp;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.hosting.ClusterStates;
import dev.baton.operator.decide.hosting.Fencing;
import dev.baton.operator.decide.hosting.Hosting;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Ids;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Verdict;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Gives a new candidate its number, its job id and its cluster. The step always waits, because
 * nothing of the candidate is created before the status that names it is stored.
 */
public final class RecordCandidate implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    Optional<Cluster> standby =
        goal.purpose() == Purpose.ROLLBACK ? ClusterStates.standby(draft) : Optional.empty();
    // At most two clusters have pods, so any other has to go first.
    Predicate<Cluster> inTheWay =
        cluster -> !draft.job().runsOn(cluster) && !standby.equals(Optional.of(cluster));
    if (draft.clusters().all().stream().anyMatch(inTheWay)) {
      draft
          .clusters()
          .changeAll(
              cluster ->
                  inTheWay.test(cluster) ? cluster.withState(ClusterState.RETIRED) : cluster);
      return Verdict.waiting(Fencing.waitingForPods(draft, Reason.PREPARING));
    }
    Hosting hosting = Hosting.of(draft);
    int number = draft.clusters().takeNextNumber();
    boolean recreate =
        standby.isEmpty()
            && hosting.ownsPods()
            && draft.job().isActive()
            && draft.policy().strategy() == UpgradeStrategy.RECREATE;
    if (standby.isEmpty()) {
      draft.clusters().add(hosting.newCluster(number, goal.version(), recreate));
    }
    Attempt attempt =
        new Attempt(
            number,
            standby.map(Cluster::number).orElse(number),
            Ids.job(draft.intent().uid(), number),
            goal.purpose(),
            goal.version());
    draft.candidate().record(attempt, goal.origin(), recreate);
    announce(draft, attempt);
    if (goal.purpose() == Purpose.ROLLBACK) {
      hosting.noteRollback(goal.version());
    }
    return Readiness.waitForMain(draft);
  }

  private static void announce(Draft draft, Attempt attempt) {
    String what = " revision " + attempt.version().revision() + " as attempt " + attempt.number();
    switch (attempt.purpose()) {
      case START -> draft.inform("Starting", "Starting" + what + ".");
      case RESUME -> draft.inform("Resuming", "Resuming" + what + ".");
      case RECOVERY -> draft.inform("Recovering", "Recovering" + what + ".");
      case MOVE -> draft.inform("Moving", "Moving" + what + " to the session's new cluster.");
      case ROLLBACK ->
          draft.warn("RollingBack", "The new version was not proven. Returning to" + what + ".");
      case UPGRADE, REDEPLOY ->
          StartUp.announceUpgrade(draft, what, draft.job().attempt().version(), attempt.version());
    }
  }
}
