package dev.baton.operator.decide.step;

import dev.baton.api.spec.UpgradeStrategy;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.Purpose;
import dev.baton.operator.decide.candidate.Readiness;
import dev.baton.operator.decide.candidate.Standbys;
import dev.baton.operator.decide.cluster.StartUp;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.goal.Rescales;
import dev.baton.operator.decide.goal.UndoneVersions;
import dev.baton.operator.decide.hosting.ClusterStates;
import dev.baton.operator.decide.hosting.Fencing;
import dev.baton.operator.decide.hosting.Hosting;
import dev.baton.operator.decide.hosting.KeptCluster;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Ids;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Verdict;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Gives a new candidate its number, its job id and its cluster. The step then waits, because
 * nothing of the candidate is created before the status that names it is stored. If the standby
 * holds the job that is wanted, that becomes the candidate, and there is nothing to wait for.
 *
 * <p>Any third cluster ends first. The candidate gets a new cluster, except that an undo may return
 * to the old one, and a growth may add TaskManagers to the running job's.
 */
public final class RecordCandidate implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    if (goal.purpose() == Purpose.ROLLBACK) {
      // The size that it returns to decides which cluster the candidate needs.
      Rescales.noteRollback(draft);
    }
    if (Standbys.canServe(draft, goal)) {
      retireAllBut(draft, draft.standby().attempt().cluster());
      draft.useStandby(goal);
      announce(draft, goal);
      return Verdict.done();
    }
    boolean keepsCluster = KeptCluster.suits(draft, goal);
    Optional<Integer> existing =
        keepsCluster
            ? Optional.of(draft.job().attempt().cluster())
            : goal.purpose().relocates()
                ? Optional.empty()
                : ClusterStates.idleClusterOf(draft, goal.version()).map(Cluster::number);
    if (retireAllBut(draft, existing.orElse(0))) {
      return Verdict.waiting(Fencing.waitingForPods(draft, Reason.PREPARING));
    }
    Hosting hosting = Hosting.of(draft);
    int number = draft.clusters().takeNextNumber();
    boolean recreate =
        existing.isEmpty()
            && hosting.ownsPods()
            && (draft.onlyChecks()
                || KeptCluster.isUndoneBy(draft, goal)
                || (draft.job().isActive()
                    && draft.policy().strategy() == UpgradeStrategy.RECREATE));
    if (existing.isEmpty()) {
      draft.clusters().add(hosting.newCluster(number, goal.version(), goal.purpose(), recreate));
    }
    Attempt attempt =
        new Attempt(
            number,
            existing.orElse(number),
            Ids.job(draft.intent().uid(), number),
            goal.purpose(),
            goal.version());
    draft.candidate().record(attempt, goal.origin(), recreate);
    if (keepsCluster) {
      KeptCluster.grow(draft, goal);
    }
    announce(draft, goal);
    return Readiness.waitForMain(draft);
  }

  /** At most two clusters have pods, so any third has to go. Returns whether there is one. */
  private static boolean retireAllBut(Draft draft, int wanted) {
    Predicate<Cluster> inTheWay =
        cluster -> !draft.job().runsOn(cluster) && cluster.number() != wanted;
    draft.clusters().retire(inTheWay);
    return draft.clusters().all().stream().anyMatch(inTheWay);
  }

  private static void announce(Draft draft, Start goal) {
    Attempt attempt = draft.candidate().attempt();
    if (goal.purpose().undoes()) {
      UndoneVersions.record(draft, goal);
    }
    if (goal.purpose() == Purpose.ROLLBACK && draft.job().attempt().purpose() != Purpose.RESCALE) {
      Hosting.of(draft).noteRollback(goal.version());
    }
    String what = " revision " + attempt.version().revision() + " as attempt " + attempt.number();
    switch (attempt.purpose()) {
      case START -> draft.inform("Starting", "Starting" + what + ".");
      case RESUME -> draft.inform("Resuming", "Resuming" + what + ".");
      case RECOVERY -> draft.inform("Recovering", "Recovering" + what + ".");
      case MOVE ->
          draft.inform(
              "Moving",
              "Moving"
                  + what
                  + (draft.drain().exists()
                      ? " to other nodes."
                      : " to the session's new cluster."));
      case ROLLBACK ->
          draft.warn("RollingBack", "The new version was not proven. Returning to" + what + ".");
      case REVERT ->
          draft.warn(
              "RollingBack",
              "The new version keeps failing. Returning to" + what + ", with the newest state.");
      case RESCALE -> draft.inform("Rescaling", "Rescaling" + what + ".");
      case CHECK -> draft.inform("Checking", "Checking" + what + ".");
      case UPGRADE, REDEPLOY ->
          StartUp.announceUpgrade(draft, what, draft.job().attempt().version(), attempt.version());
    }
  }
}
