package dev.baton.operator.decide;

import dev.baton.api.spec.LostNodePolicy;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.Run;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.observation.PodView;
import dev.baton.operator.observation.Sharing;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Kubernetes keeps a pod on an unreachable node for ever, and cannot say whether it still runs.
 * This says when such a pod may be forced out.
 */
final class LostNodes {
  private LostNodes() {}

  static void force(Pass pass) {
    pass.shelf().sweeper().pods().forEach(pod -> forceIfOverdue(pass, pod, false, false));
    Run run = pass.current;
    for (Cluster cluster : pass.clusters) {
      List<PodView> pods = pass.seen.cluster(cluster.number()).pods();
      boolean mayRunJob =
          run != null
              && Clusters.hostsCurrent(pass, cluster)
              && (run.end() == null || !run.end().fenced());
      List<Sharing.Tenant> tenants = tenants(pass, cluster);
      boolean waits = waits(pass, tenants);
      if (cluster.state() == ClusterState.RETIRED) {
        pods.forEach(pod -> forceIfOverdue(pass, pod, mayRunJob || !tenants.isEmpty(), waits));
      } else if (mayRunJob || pass.session != null) {
        forceDroppedTaskManagers(pass, pass.seen.cluster(cluster.number()));
        // Kubernetes would never replace it, and no new cluster does where Flink fails over.
        pods.stream()
            .filter(pod -> pod.haCluster() != null)
            .forEach(pod -> forceIfOverdue(pass, pod, true, waits));
        if (run != null) {
          forceSpentSubmitters(pass, run, pods);
        }
      }
    }
  }

  /** The jobs that may run on a session's cluster. */
  private static List<Sharing.Tenant> tenants(Pass pass, Cluster cluster) {
    return pass.seen.sharing() instanceof Sharing.Tenants tenants
        ? tenants.jobs().stream()
            .filter(job -> job.berthsOn(cluster.number()).findAny().isPresent())
            .toList()
        : List.of();
  }

  private static boolean waits(Pass pass, List<Sharing.Tenant> tenants) {
    return pass.policy.lostNodePolicy() == LostNodePolicy.WAIT
        || tenants.stream().anyMatch(Sharing.Tenant::waitsForLostNodes);
  }

  /** A predecessor's pods may run its job, so nothing starts beside them. */
  static @Nullable Report leftovers(Pass pass) {
    Observation.Leftovers leftovers = pass.seen.leftovers();
    if (leftovers.names().isEmpty()) {
      return null;
    }
    leftovers.pods().forEach(pod -> forceIfOverdue(pass, pod, true, waits(pass, List.of())));
    Report lost = waitingFor(pass, Phase.WAITING, leftovers.pods());
    return lost != null
        ? lost
        : Report.of(
            Phase.WAITING,
            Reason.WAITING_FOR_LEFTOVERS,
            "Removing what an earlier resource of this name left behind, such as "
                + leftovers.names().get(0)
                + ".");
  }

  /** Names the first of these pods that outlasts its deletion. */
  static @Nullable Report waitingFor(Pass pass, Phase phase, List<PodView> pods) {
    PodView pod =
        pods.stream().filter(each -> overdue(pass, each, Duration.ZERO)).findFirst().orElse(null);
    if (pod == null) {
      return null;
    }
    Report report =
        Report.of(
            phase,
            Reason.NODE_LOST,
            "Pod "
                + pod.name()
                + " does not end: node "
                + pod.node()
                + " does not answer, and the job may still run there.");
    return waits(pass, pass.seen.sharing() instanceof Sharing.Tenants all ? all.jobs() : List.of())
        ? report
            .and("Once you know that it does not, delete the node or force-delete the pod.")
            .stalling()
        : report.and(
            "Baton forces the pod out once Flink's timeouts ("
                + pass.policy.fenceTimeout().toSeconds()
                + " s) have passed.");
  }

  /** Whether the pod has outlasted its deletion by that much more than a working node needs. */
  static boolean overdue(Pass pass, PodView pod, Duration more) {
    return pod.deletionDue() != null
        && pass.elapsed(pod.deletionDue(), Patience.OVERDUE_POD.plus(more));
  }

  private static void forceIfOverdue(Pass pass, PodView pod, boolean mayRunJob, boolean waits) {
    if (mayRunJob && waits) {
      return;
    }
    if (overdue(pass, pod, mayRunJob ? pass.policy.fenceTimeout() : Duration.ZERO)) {
      force(
          pass,
          pod,
          mayRunJob
              ? "Flink's heartbeat and cancellation timeouts have passed"
              : "no job runs in it");
    }
  }

  /** Flink has fenced a TaskManager that its live JobManager dropped. */
  private static void forceDroppedTaskManagers(Pass pass, ClusterView cluster) {
    Set<String> registered =
        cluster.flink() instanceof FlinkView.KnownJob job
            ? job.taskManagers()
            : cluster.flink() instanceof FlinkView.Idle idle ? idle.taskManagers() : null;
    for (PodView pod : cluster.pods()) {
      boolean dropped =
          registered != null && (pod.address() == null || !registered.contains(pod.address()));
      if (pod.role() == PodView.Role.TASK_MANAGER && pod.nodeLost() && dropped) {
        force(pass, pod, "its JobManager has dropped it");
      }
    }
  }

  /** A submitter sends its job once, so after Flink has the job it can do no more. */
  private static void forceSpentSubmitters(Pass pass, Run run, List<PodView> pods) {
    for (PodView pod : pods) {
      if (pod.role() == PodView.Role.SUBMITTER && run.progress().seenAt() != null) {
        forceIfOverdue(pass, pod, false, false);
      }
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
