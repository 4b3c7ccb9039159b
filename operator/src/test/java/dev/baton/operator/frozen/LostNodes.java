package dev.baton.operator.frozen;

import dev.baton.api.spec.LostNodePolicy;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.Run;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.observation.PodView;
import dev.baton.operator.observation.SessionRole;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Kubernetes keeps a pod on an unreachable node for ever, and cannot say whether it still runs.
 * This says when such a pod may be forced out. A TaskManager that may still write never is.
 */
final class LostNodes {
  private LostNodes() {}

  static void force(Pass pass) {
    pass.snapshotsView().sweeper().pods().forEach(pod -> forceIfIdle(pass, pod));
    for (Cluster cluster : List.copyOf(pass.clusters)) {
      List<PodView> pods = pass.seen.cluster(cluster.number()).pods();
      boolean mayRunJob = mayRunJob(pass, cluster);
      if (cluster.state() == ClusterState.RETIRED) {
        if (mayRunJob) {
          forceWithoutTaskManagers(pass, pods, waits(pass, cluster));
        } else {
          pods.forEach(pod -> forceIfIdle(pass, pod));
        }
      } else if (mayRunJob || pass.session != null) {
        replaceDroppedTaskManagers(pass, cluster, mayRunJob);
        if (!waits(pass, cluster)) {
          // Kubernetes would never replace it, and no new cluster does where Flink fails over.
          pods.stream()
              .filter(pod -> pod.haCluster() != null)
              .forEach(pod -> forceAfterTimeouts(pass, pod));
        }
        if (pass.current != null && pass.current.progress().seenAt() != null) {
          // A submitter sends its job once, so after Flink has the job it can do no more.
          pods.stream()
              .filter(pod -> pod.role() == PodView.Role.SUBMITTER)
              .forEach(pod -> forceIfIdle(pass, pod));
        }
      }
    }
  }

  /** A predecessor's pods may run its job, so nothing starts beside them. */
  static @Nullable Report leftovers(Pass pass) {
    Observation.Leftovers leftovers = pass.seen.leftovers();
    if (leftovers.names().isEmpty()) {
      return null;
    }
    boolean waits = pass.policy.lostNodePolicy() == LostNodePolicy.WAIT;
    forceWithoutTaskManagers(pass, leftovers.pods(), waits);
    Report lost = waitingFor(pass, Phase.WAITING, leftovers.pods(), true, waits);
    return lost != null
        ? lost
        : Report.of(
            Phase.WAITING,
            Reason.WAITING_FOR_LEFTOVERS,
            "Removing what an earlier resource of this name left behind, such as "
                + leftovers.names().get(0)
                + ".");
  }

  /**
   * What a person must do before any successor can start; null if nothing. The successor may be far
   * from the fence, as when the lost node has left no room for it.
   */
  static @Nullable Report holdUpTheFence(Pass pass) {
    Run run = pass.current;
    if (run == null || run.end() == null || run.end().fenced()) {
      return null;
    }
    Report fence = Clusters.waitingForPods(pass, Phase.FENCING, Reason.FENCING);
    return fence.stalled() && fence.reason() == Reason.NODE_LOST ? fence : null;
  }

  /** Names the pods of a retired cluster that outlast their deletion. */
  static @Nullable Report waitingFor(Pass pass, Phase phase, Cluster cluster) {
    return waitingFor(
        pass,
        phase,
        pass.seen.cluster(cluster.number()).pods(),
        mayRunJob(pass, cluster),
        waits(pass, cluster));
  }

  private static @Nullable Report waitingFor(
      Pass pass, Phase phase, List<PodView> pods, boolean mayRunJob, boolean waits) {
    List<PodView> overdue = pods.stream().filter(pod -> overdue(pass, pod, Duration.ZERO)).toList();
    List<PodView> neverForced =
        overdue.stream()
            .filter(pod -> mayRunJob && (waits || pod.role() == PodView.Role.TASK_MANAGER))
            .toList();
    if (!neverForced.isEmpty()) {
      return needsAPerson(pass, phase, neverForced);
    }
    return overdue.isEmpty()
        ? null
        : Report.of(
            phase,
            Reason.NODE_LOST,
            "Pod "
                + overdue.get(0).name()
                + " does not end: node "
                + overdue.get(0).node()
                + " does not answer. Baton forces it out"
                + (mayRunJob
                    ? " once Flink's timeouts ("
                        + pass.policy.fenceTimeout().toSeconds()
                        + " s) have passed."
                    : "."));
  }

  /** Names the pods of a session's old cluster that its own passes will not force out. */
  static @Nullable Report ofHost(Pass pass, Phase phase, ClusterView assignment) {
    List<PodView> taskManagers =
        assignment.taskManagers().stream()
            .filter(pod -> overdue(pass, pod, Duration.ZERO))
            .toList();
    List<PodView> pods =
        !taskManagers.isEmpty()
            ? taskManagers
            : assignment.jobManagers().stream()
                .filter(pod -> overdue(pass, pod, pass.policy.fenceTimeout().plus(Patience.START)))
                .toList();
    return pods.isEmpty() ? null : needsAPerson(pass, phase, pods);
  }

  static Report needsAPerson(Pass pass, Phase phase, List<PodView> pods) {
    return Report.of(
            phase,
            Reason.NODE_LOST,
            "Node "
                + pods.stream().map(PodView::node).distinct().collect(Collectors.joining(" and "))
                + " does not answer, and the job may still run there. Once you know that it does not, delete the node, or run: kubectl delete pod "
                + pods.stream().map(PodView::name).collect(Collectors.joining(" "))
                + " --namespace "
                + pass.intent.namespace()
                + " --force --grace-period=0")
        .stalling();
  }

  /** Whether the pod has outlasted its deletion by that much more than a working node needs. */
  static boolean overdue(Pass pass, PodView pod, Duration more) {
    return pod.deletionDue() != null
        && pass.elapsed(pod.deletionDue(), Patience.OVERDUE_POD.plus(more));
  }

  private static boolean mayRunJob(Pass pass, Cluster cluster) {
    Run run = pass.current;
    return (run != null
            && Clusters.hostsCurrent(pass, cluster)
            && (run.end() == null || !run.end().fenced()))
        || hostedJobs(pass, cluster).findAny().isPresent();
  }

  private static boolean waits(Pass pass, Cluster cluster) {
    return pass.policy.lostNodePolicy() == LostNodePolicy.WAIT
        || hostedJobs(pass, cluster).anyMatch(SessionRole.HostedJob::waitsForLostNodes);
  }

  /** The jobs that may run on a session's cluster. */
  private static Stream<SessionRole.HostedJob> hostedJobs(Pass pass, Cluster cluster) {
    return pass.seen.sessionRole() instanceof SessionRole.SessionCluster hostedJobs
        ? hostedJobs.jobs().stream()
            .filter(job -> job.assignmentsOn(cluster.number()).findAny().isPresent())
        : Stream.empty();
  }

  /**
   * Only a TaskManager processes records. While one is left, its JobManager may yet cancel the job.
   */
  private static void forceWithoutTaskManagers(Pass pass, List<PodView> pods, boolean waits) {
    if (!waits && pods.stream().noneMatch(pod -> pod.role() == PodView.Role.TASK_MANAGER)) {
      pods.forEach(pod -> forceAfterTimeouts(pass, pod));
    }
  }

  /**
   * Its pod stays, as the mark that it may wake. Flink goes on with one more TaskManager beside it.
   */
  private static void replaceDroppedTaskManagers(Pass pass, Cluster cluster, boolean mayRunJob) {
    ClusterView view = pass.seen.cluster(cluster.number());
    Set<String> heard =
        view.flink() instanceof FlinkView.KnownJob job
            ? job.taskManagers()
            : view.flink() instanceof FlinkView.Overview idle ? idle.taskManagers() : null;
    List<PodView> dropped =
        view.pods().stream()
            .filter(
                pod ->
                    pod.role() == PodView.Role.TASK_MANAGER
                        && pod.nodeLost()
                        && heard != null
                        && (pod.address() == null || !heard.contains(pod.address())))
            .toList();
    if (!mayRunJob && view.flink() instanceof FlinkView.Overview idle && idle.runningJobs() == 0) {
      dropped.forEach(pod -> forceIfIdle(pass, pod));
    }
    if (dropped.size() > cluster.spares()) {
      Clusters.change(pass, cluster.number(), each -> each.withSpares(dropped.size()));
      pass.warn(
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

  private static void forceIfIdle(Pass pass, PodView pod) {
    if (overdue(pass, pod, Duration.ZERO)) {
      force(pass, pod, "no job runs in it");
    }
  }

  private static void forceAfterTimeouts(Pass pass, PodView pod) {
    if (overdue(pass, pod, pass.policy.fenceTimeout())) {
      force(pass, pod, "Flink's heartbeat and cancellation timeouts have passed");
    }
  }

  private static void force(Pass pass, PodView pod, String why) {
    pass.act(new Action.ForceDelete(pod.name(), pod.uid()));
    pass.warn(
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
