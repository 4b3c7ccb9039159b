package dev.baton.operator.decide.cluster;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.PodView;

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

  public static Report unreachable(Draft draft, int number) {
    ClusterView cluster = draft.observed().cluster(number);
    PodView pod = cluster.jobManager().orElse(null);
    if (pod != null && pod.nodeLost()) {
      return Report.of(
          Reason.NODE_LOST,
          "Node "
              + pod.node()
              + " does not answer, and pod "
              + pod.name()
              + " may still run the job there. Baton gives the job up once Kubernetes has evicted the pod.");
    }
    String error =
        cluster.problem() != null && cluster.jobManagerProcess() == null
            ? cluster.problem().message()
            : cluster.flink() instanceof FlinkView.Silent silent ? silent.error() : "no answer";
    return Report.of(
        Reason.JOB_MANAGER_UNREACHABLE,
        "The operator cannot reach the JobManager of "
            + cluster.name(number)
            + ", and leaves the job alone: "
            + Report.sentence(error)
            + " Check its log and the NetworkPolicies.");
  }
}
