package dev.baton.operator.decide.cluster;

import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.StartProblem;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.model.Draft;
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
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The rules by which a new cluster comes up. They are the same for a job and for a session. */
public final class StartUp {
  private StartUp() {}

  /** Waits until the operator's limit on concurrent upgrades lets this one begin. */
  public static Verdict awaitTurn(Draft draft) {
    if (draft.observed().constraints().hasTurn()) {
      return Verdict.done();
    }
    draft.markAwaitingTurn();
    return Verdict.waitingIn(
        Phase.WAITING,
        Report.of(
            Reason.WAITING_FOR_TURN,
            "The running version stays until it is this upgrade's turn: the operator is running as many as the chart's operator.maxConcurrentUpgrades allows."));
  }

  /** A cluster that is to recreate the old one gets no pods until that has gone. */
  public static Cluster newCluster(int number, Version version, boolean recreate) {
    return Cluster.of(
        number, version.revision(), recreate ? ClusterState.RESERVED : ClusterState.UP);
  }

  /** Whether the stored status still has the cluster waiting for the old one to go. */
  public static boolean wasReserved(Draft draft, int cluster) {
    return draft
        .stored()
        .cluster(cluster)
        .filter(stored -> stored.state() == ClusterState.RESERVED)
        .isPresent();
  }

  public static void announceUpgrade(Draft draft, String what, Version from, Version to) {
    draft.inform(
        "Upgrading",
        "Upgrading to"
            + what
            + ", because these fields changed: "
            + String.join(", ", Versions.changedFields(draft, from, to))
            + ".");
  }

  /** Whether the new cluster is to start after the old one has gone, rather than beside it. */
  public static boolean recreates(
      Draft draft, int cluster, boolean recreatesSoFar, @Nullable StartProblem obstacle) {
    return switch (draft.policy().strategy()) {
      case HANDOVER -> false;
      case RECREATE -> true;
      case AUTO ->
          recreatesSoFar
              || (oldPodsInTheWay(draft, cluster)
                  && obstacle != null
                  && draft.elapsed(obstacle.since(), draft.policy().waitForRoom()));
    };
  }

  public static void announceRecreation(Draft draft, int cluster, String consequence) {
    draft.inform(
        "Recreating",
        "Cluster "
            + cluster
            + " will start once the old one has gone, so "
            + consequence
            + " for as long as that takes.");
  }

  public static boolean oldPodsInTheWay(Draft draft, int cluster) {
    PodProblem problem = draft.observed().cluster(cluster).problem();
    return problem != null && problem.oldPodsInTheWay();
  }

  /** Kubernetes never replaces a StatefulSet's pod on a lost node, so the cluster is given up. */
  public static Verdict requireNodes(ClusterView cluster) {
    for (PodView pod : cluster.pods()) {
      if (pod.nodeLost()) {
        return Verdict.dropAndRetry(
            Reason.NODE_LOST,
            "Node " + pod.node() + ", with the new pod " + pod.name() + ", does not answer.");
      }
    }
    return Verdict.done();
  }

  /** Names what a cluster that is not complete waits for. */
  public static String jobManagerAndTaskManagers(Draft draft, ClusterView cluster) {
    // A JobManager that is starting refuses connections too, so only a lasting error is shown.
    String error =
        cluster.flink() instanceof FlinkView.Silent silent
                && draft.elapsed(silent.since(), Timeouts.REQUEST)
            ? " (" + silent.error() + ")"
            : "";
    return "the JobManager" + error + " and its TaskManagers";
  }

  public static boolean timedOut(Draft draft, Instant waitingSince) {
    return draft.elapsed(waitingSince, Timeouts.startUp(draft.policy()));
  }

  public static String timeoutMessage(Draft draft, String awaited) {
    return "Baton waited "
        + Timeouts.startUp(draft.policy()).toSeconds()
        + " s for "
        + awaited
        + ". If that is too short, raise kubernetes.operator.deployment.readiness.timeout.";
  }

  public static Verdict waitingFor(String awaited) {
    return Verdict.waitingIn(
        Phase.PREPARING, Report.of(Reason.PREPARING, "Waiting for " + awaited + "."));
  }
}
