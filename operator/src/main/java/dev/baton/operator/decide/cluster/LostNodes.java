package dev.baton.operator.decide.cluster;

import dev.baton.api.spec.LostNodePolicy;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.FlinkView.KnownJob;
import dev.baton.operator.observation.NodeState;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.observation.PodView;
import dev.baton.operator.observation.SessionRole.HostedJob;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Says when a pod on an unreachable node may be force-deleted. Kubernetes keeps such a pod for
 * ever, and cannot say whether it still runs. A TaskManager that may still write is never forced
 * out.
 *
 * <p>Any other pod goes no sooner than 15 s after its grace period. That period begins when Baton
 * retires its cluster or Kubernetes evicts it, by default after 5 min. A job that is cut off as a
 * whole runs on, and is found again when the network heals.
 */
public final class LostNodes {
  private LostNodes() {}

  public static void forceOutPods(Draft draft) {
    draft.snapshotsView().sweeper().pods().forEach(pod -> forceIdlePod(draft, pod));
    for (Cluster cluster : draft.clusters().all()) {
      List<PodView> pods = draft.observed().cluster(cluster.number()).pods();
      pods.forEach(pod -> forceIfNodeIsDeleted(draft, pod));
      boolean mayRunJob = mayRunJob(draft, cluster);
      if (cluster.state() == ClusterState.RETIRED) {
        if (mayRunJob) {
          forceIfNoTaskManagerIsLeft(draft, pods, policyIsToWait(draft, cluster));
        } else {
          pods.forEach(pod -> forceIdlePod(draft, pod));
        }
      } else if (mayRunJob || draft.isSessionCluster()) {
        replaceDroppedTaskManagers(draft, cluster, mayRunJob);
        if (!policyIsToWait(draft, cluster)) {
          // A highly available cluster stays in use, so its JobManager's pod has to be replaced.
          pods.stream()
              .filter(pod -> pod.haCluster() != null)
              .forEach(pod -> forceAfterTimeouts(draft, pod));
        }
        if (draft.job().exists() && draft.job().run().seen()) {
          // A submitter sends its job only once, so it is harmless once Flink has the job.
          pods.stream()
              .filter(pod -> pod.role() == PodView.Role.SUBMITTER)
              .forEach(pod -> forceIdlePod(draft, pod));
        }
      }
    }
  }

  /** Waits for the pods of a deleted resource of the same name, which may still run its job. */
  public static Verdict awaitLeftovers(Draft draft) {
    Observation.Leftovers leftovers = draft.observed().leftovers();
    if (leftovers.names().isEmpty()) {
      return Verdict.done();
    }
    boolean waits = draft.policy().lostNodePolicy() == LostNodePolicy.WAIT;
    forceIfNoTaskManagerIsLeft(draft, leftovers.pods(), waits);
    Report removing =
        Report.of(
            Reason.WAITING_FOR_LEFTOVERS,
            "Removing what an earlier resource of this name left behind, such as "
                + leftovers.names().get(0)
                + ".");
    return Verdict.waiting(stuckPods(draft, leftovers.pods(), true, waits).orElse(removing));
  }

  /** Names the pods of a retired cluster that outlast their deletion. */
  public static Optional<Report> stuckPods(Draft draft, Cluster cluster) {
    return stuckPods(
        draft,
        draft.observed().cluster(cluster.number()).pods(),
        mayRunJob(draft, cluster),
        policyIsToWait(draft, cluster));
  }

  private static Optional<Report> stuckPods(
      Draft draft, List<PodView> pods, boolean mayRunJob, boolean waits) {
    List<PodView> overdue = overdue(draft, pods, Duration.ZERO);
    if (overdue.isEmpty()) {
      return Optional.empty();
    }
    List<PodView> neverForced =
        overdue.stream()
            .filter(pod -> mayRunJob && (waits || pod.role() == PodView.Role.TASK_MANAGER))
            .toList();
    if (!neverForced.isEmpty()) {
      return askToConfirmEnd(draft, neverForced);
    }
    return Optional.of(
        Report.of(
            Reason.NODE_LOST,
            "Pod "
                + overdue.get(0).name()
                + " does not end: node "
                + overdue.get(0).node()
                + " does not answer. Baton forces it out"
                + (mayRunJob
                    ? " once Flink's timeouts ("
                        + draft.policy().fenceTimeout().toSeconds()
                        + " s) have passed."
                    : ".")));
  }

  /** Names, for a session job, the pods of its session that the session will not force out. */
  public static Optional<Report> stuckPodsOfSession(Draft draft, ClusterView cluster) {
    List<PodView> taskManagers = overdue(draft, cluster.taskManagers(), Duration.ZERO);
    if (!taskManagers.isEmpty()) {
      return askToConfirmEnd(draft, taskManagers);
    }
    Duration more = draft.policy().fenceTimeout().plus(Timeouts.START_UP);
    return askToConfirmEnd(draft, overdue(draft, cluster.jobManagers(), more));
  }

  /** Asks a person to confirm that these pods no longer run, if there are any. */
  public static Optional<Report> askToConfirmEnd(Draft draft, List<PodView> pods) {
    return pods.isEmpty()
        ? Optional.empty()
        : Optional.of(describeLostPods(draft, pods).stalling());
  }

  static Report describeLostPods(Draft draft, List<PodView> pods) {
    String message =
        "Node "
            + pods.stream().map(PodView::node).distinct().collect(Collectors.joining(" and "))
            + " does not answer, and the job may still run there. Once you know that it does not, delete the node, or run: kubectl delete pod "
            + pods.stream().map(PodView::name).collect(Collectors.joining(" "))
            + " --namespace "
            + draft.intent().namespace()
            + " --force --grace-period=0";
    return Report.of(Reason.NODE_LOST, message);
  }

  /** Whether the pod has outlasted its deletion by that much more than a working node needs. */
  public static boolean overdue(Draft draft, PodView pod, Duration more) {
    return pod.deletionDue() != null
        && draft.elapsed(pod.deletionDue(), Timeouts.OVERDUE_POD.plus(more));
  }

  private static List<PodView> overdue(Draft draft, List<PodView> pods, Duration more) {
    return pods.stream().filter(pod -> overdue(draft, pod, more)).toList();
  }

  private static boolean mayRunJob(Draft draft, Cluster cluster) {
    return (draft.job().runsOn(cluster) && draft.job().state() != RunState.FENCED)
        || hostedJobs(draft, cluster).findAny().isPresent();
  }

  private static boolean policyIsToWait(Draft draft, Cluster cluster) {
    return draft.policy().lostNodePolicy() == LostNodePolicy.WAIT
        || hostedJobs(draft, cluster).anyMatch(HostedJob::waitsForLostNodes);
  }

  /** The jobs that may run on a session's cluster. */
  private static Stream<HostedJob> hostedJobs(Draft draft, Cluster cluster) {
    return draft.session().jobs().stream().filter(job -> job.isAssignedTo(cluster.number()));
  }

  /**
   * Only a TaskManager processes records. While one is left, its JobManager may yet cancel the job,
   * and so stays too.
   */
  private static void forceIfNoTaskManagerIsLeft(Draft draft, List<PodView> pods, boolean waits) {
    if (!waits && pods.stream().noneMatch(pod -> pod.role() == PodView.Role.TASK_MANAGER)) {
      pods.forEach(pod -> forceAfterTimeouts(draft, pod));
    }
  }

  /**
   * Adds a TaskManager for each that Flink has dropped. The old pod stays, because it is the only
   * record that a process there may still wake up and write.
   */
  private static void replaceDroppedTaskManagers(Draft draft, Cluster cluster, boolean mayRunJob) {
    ClusterView view = draft.observed().cluster(cluster.number());
    Set<String> registered =
        view.flink() instanceof KnownJob job
            ? job.taskManagers()
            : view.flink() instanceof FlinkView.Overview overview ? overview.taskManagers() : null;
    List<PodView> dropped =
        view.pods().stream()
            .filter(
                pod ->
                    pod.role() == PodView.Role.TASK_MANAGER
                        && pod.nodeLost()
                        && registered != null
                        && (pod.address() == null || !registered.contains(pod.address())))
            .toList();
    if (!mayRunJob
        && view.flink() instanceof FlinkView.Overview overview
        && overview.runningJobs() == 0) {
      dropped.forEach(pod -> forceIdlePod(draft, pod));
    }
    if (dropped.size() > cluster.spares()) {
      draft.clusters().provideSpares(cluster.number(), dropped.size());
      draft.warn(
          "TaskManagerAdded",
          "Adding a TaskManager to cluster "
              + cluster.number()
              + ", since node "
              + dropped.get(0).node()
              + " with pod "
              + dropped.get(0).name()
              + " does not answer.");
    }
  }

  /** Kubernetes does the same, but only up to a minute later. */
  private static void forceIfNodeIsDeleted(Draft draft, PodView pod) {
    if (pod.nodeState() == NodeState.DELETED) {
      draft.send(new Action.ForceDelete(pod.name(), pod.uid()));
      draft.warn(
          "PodForced",
          "Force-deleting pod " + pod.name() + ": node " + pod.node() + " has been deleted.");
    }
  }

  private static void forceIdlePod(Draft draft, PodView pod) {
    if (overdue(draft, pod, Duration.ZERO)) {
      force(draft, pod, "no job runs in it");
    }
  }

  private static void forceAfterTimeouts(Draft draft, PodView pod) {
    if (overdue(draft, pod, draft.policy().fenceTimeout())) {
      force(draft, pod, "Flink's heartbeat and cancellation timeouts have passed");
    }
  }

  private static void force(Draft draft, PodView pod, String why) {
    draft.send(new Action.ForceDelete(pod.name(), pod.uid()));
    draft.warn(
        "PodForced",
        "Force-deleting pod "
            + pod.name()
            + ": node "
            + pod.node()
            + " does not answer, and "
            + why
            + ".");
  }
}
