package dev.baton.operator.decide.cluster;

import dev.baton.api.status.ClusterState;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Phase;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.model.Versions;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.PodView;
import java.time.Duration;

/** The rules by which a new cluster comes up. They are the same for a job and for a session. */
public final class StartUp {
  private StartUp() {}

  /** Whether the new cluster is to recreate the old one, which has not gone yet. */
  public static boolean awaitsOldCluster(Draft draft) {
    return draft.newCluster().recreate() && draft.clusters().count() > 1;
  }

  /**
   * The state that the new cluster should have. A reserved one has no JobManager or TaskManager.
   */
  public static ClusterState stateOfNewCluster(Draft draft) {
    // A check needs nothing but its submitter.
    return awaitsOldCluster(draft) || (draft.onlyChecks() && draft.newCluster().recreate())
        ? ClusterState.RESERVED
        : ClusterState.UP;
  }

  public static boolean isReserved(Draft draft) {
    return draft.clusters().isIn(draft.newCluster().cluster(), ClusterState.RESERVED);
  }

  /** Whether this decision has ended the reservation of a new cluster. */
  public static boolean hasJustBeenGivenPods(Draft draft) {
    return draft.newCluster().exists()
        && draft
            .stored()
            .cluster(draft.newCluster().cluster())
            .filter(stored -> stored.state() == ClusterState.RESERVED)
            .isPresent()
        && !isReserved(draft);
  }

  /**
   * A move for which a quota leaves no room waits for the eviction or the taint, since a node may
   * stay cordoned for days.
   */
  public static boolean wouldFitWithoutOldPods(Draft draft) {
    PodProblem problem = view(draft).problem();
    if (problem == null || !problem.oldPodsInTheWay()) {
      return false;
    }
    // The old pods of a node that is being drained free their quota and their disks, but no room.
    boolean freed =
        problem.kind() == PodProblem.Kind.REFUSED
            || problem.message().matches("(?s).*(ReadWriteOncePod|Multi-Attach).*");
    return !draft.drain().exists()
        || (freed && (draft.drain().isCertain() || !draft.newCluster().goal().moves()));
  }

  /** What was observed of the new cluster. */
  public static ClusterView view(Draft draft) {
    return draft.observed().cluster(draft.newCluster().cluster());
  }

  /**
   * A cluster that does not come up is tried again, unless a job was stopped to make room for it.
   */
  public static Verdict notComingUp(Draft draft, Reason reason, String message) {
    return draft.newCluster().hasCostDowntime()
        ? Verdict.dropForGood(reason, message)
        : Verdict.dropAndRetry(reason, message);
  }

  public static void announceUpgrade(Draft draft, String what, Version from, Version to) {
    draft.inform(
        "Upgrading",
        "Upgrading to"
            + what
            + ", because these fields changed: "
            + String.join(", ", Versions.changedFields(draft.observed(), from, to))
            + ".");
  }

  /** Kubernetes never replaces a StatefulSet's pod on a lost node, so the cluster is given up. */
  public static Verdict requireNodes(Draft draft) {
    for (PodView pod : view(draft).pods()) {
      if (pod.nodeLost()) {
        return Verdict.dropAndRetry(
            Reason.NODE_LOST,
            "Node " + pod.node() + ", with the new pod " + pod.name() + ", does not answer.");
      }
    }
    return LeavingPods.requireNodesThatStay(draft);
  }

  /** Names what a cluster that is not complete waits for. */
  public static String jobManagerAndTaskManagers(Draft draft) {
    // A JobManager that is starting refuses connections too, so only a lasting error is shown.
    String error =
        view(draft).flink() instanceof FlinkView.Silent silent
                && draft.elapsed(silent.since(), Timeouts.REQUEST)
            ? " (" + silent.error() + ")"
            : "";
    return "the JobManager" + error + " and its TaskManagers";
  }

  /** Waits for what is named, and gives the new cluster up once that has taken too long. */
  public static Verdict waitWithinLimit(Draft draft, String awaited) {
    Duration limit = Timeouts.startUp(draft.policy());
    if (!draft.elapsed(draft.newCluster().waitingSince(), limit)) {
      return waitingFor(awaited);
    }
    return notComingUp(
        draft,
        Reason.NOT_READY_IN_TIME,
        "Baton waited "
            + limit.toSeconds()
            + " s for "
            + awaited
            + ". If that is too short, raise kubernetes.operator.deployment.readiness.timeout.");
  }

  public static Verdict waitingFor(String awaited) {
    return Verdict.waitingIn(
        Phase.PREPARING, Report.of(Reason.PREPARING, "Waiting for " + awaited + "."));
  }
}
