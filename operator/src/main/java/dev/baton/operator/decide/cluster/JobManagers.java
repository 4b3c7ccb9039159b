package dev.baton.operator.decide.cluster;

import dev.baton.api.spec.LostNodePolicy;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.PodView;
import java.util.Objects;
import java.util.stream.Stream;

/** Judges a cluster whose JobManager does not answer. */
public final class JobManagers {
  private JobManagers() {}

  /** Whether no JobManager has run for so long that a failover can no longer be expected. */
  public static boolean isGoneForGood(Draft draft, ClusterView cluster) {
    // Nothing is created for a deleted resource, so a missing pod of it does not come back.
    boolean cannotReturn = draft.deleted() && cluster.lacksOwnJobManager();
    return cluster.jobManagerProcess() == null
        && cluster.flink() instanceof FlinkView.Silent silent
        && draft.elapsed(
            silent.since(),
            cannotReturn ? Timeouts.SHORT_OUTAGE : Timeouts.startUp(draft.policy()));
  }

  /**
   * Whether every JobManager is on a lost node, and no TaskManager. The job has then stopped, and
   * Baton can make sure of that without waiting for Kubernetes to evict a pod.
   */
  public static boolean isCutOffAlone(Draft draft, ClusterView cluster) {
    return draft.policy().lostNodePolicy() == LostNodePolicy.REPLACE
        && !cluster.jobManagers().isEmpty()
        && cluster.jobManagers().stream().allMatch(PodView::nodeLost)
        && cluster.taskManagers().stream()
            .noneMatch(
                pod ->
                    pod.nodeLost()
                        || cluster.jobManagers().stream()
                            .anyMatch(jobManager -> Objects.equals(jobManager.node(), pod.node())))
        && cluster.flink() instanceof FlinkView.Silent silent
        && draft.elapsed(silent.since(), Timeouts.NODES_NOTICED);
  }

  public static Report unreachable(Draft draft, int number) {
    ClusterView cluster = draft.observed().cluster(number);
    PodView pod = cluster.jobManager().orElse(null);
    if (pod != null && pod.nodeLost()) {
      // The node may come back, or a cloud's controller may delete it, so no person is needed yet.
      return LostNodes.describeLostPods(
          draft,
          Stream.concat(cluster.jobManagers().stream(), cluster.taskManagers().stream())
              .filter(PodView::nodeLost)
              .toList());
    }
    String error =
        cluster.problem() != null && cluster.jobManagerProcess() == null
            ? cluster.problem().message()
            : cluster.flink() instanceof FlinkView.Silent silent ? silent.error() : "no answer";
    Report report =
        Report.of(
            Reason.JOB_MANAGER_UNREACHABLE,
            "The operator cannot reach the JobManager of "
                + cluster.name(number)
                + ", and leaves the job alone: "
                + Report.sentence(error)
                + " Check its log and the NetworkPolicies.");
    // A JobManager whose probe cannot tell that it hangs is ended by nobody.
    return pod != null
            && pod.process() != null
            && cluster.flink() instanceof FlinkView.Silent silent
            && draft.elapsed(silent.since(), Timeouts.startUp(draft.policy()))
        ? report
            .and(
                "If it hangs, run kubectl delete pod "
                    + pod.name()
                    + " -n "
                    + draft.intent().namespace()
                    + ".")
            .stalling()
        : report;
  }
}
