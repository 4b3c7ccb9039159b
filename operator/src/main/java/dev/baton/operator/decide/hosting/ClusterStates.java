package dev.baton.operator.decide.hosting;

import dev.baton.api.config.Policy;
import dev.baton.api.spec.CleanupAction;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.Outcome;
import dev.baton.operator.decide.cluster.StartUp;
import dev.baton.operator.decide.job.Reruns;
import dev.baton.operator.decide.model.CandidateState;
import dev.baton.operator.decide.model.Draft;
import dev.baton.operator.decide.model.MainMethod;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.FlinkView.KnownJob;
import java.util.Optional;

/** Says which of a job's clusters have pods. That follows from its run and its candidate. */
public final class ClusterStates {
  private ClusterStates() {}

  public static void update(Draft draft) {
    draft.changeClusters(cluster -> cluster.withState(wanted(draft, cluster)));
    if (draft.runState().hasEnded() && cleanUp(draft) == CleanupAction.DELETE_TASK_MANAGER) {
      draft.changeCluster(draft.run().attempt().cluster(), cluster -> cluster.withTaskManagers(0));
    }
    if (draft.hasCandidate()
        && StartUp.wasReserved(draft, draft.candidate().attempt().cluster())
        && !candidateIsReserved(draft)) {
      draft.restartCandidateTimeout();
    }
  }

  /** Whether the candidate's cluster gets no pods until the old one has gone. */
  public static boolean candidateIsReserved(Draft draft) {
    return draft
        .cluster(draft.candidate().attempt().cluster())
        .filter(cluster -> cluster.state() == ClusterState.RESERVED)
        .isPresent();
  }

  /** The idle cluster of the last good run, if a rollback can still use it. */
  public static Optional<Cluster> standby(Draft draft) {
    return Optional.ofNullable(draft.rollbackTarget())
        .flatMap(target -> draft.cluster(target.run().attempt().cluster()))
        .filter(
            cluster ->
                cluster.state() == ClusterState.UP
                    && !heldStoredCandidate(draft, cluster)
                    && Hosting.of(draft).isUsable(cluster.number()));
  }

  static ClusterState wanted(Draft draft, Cluster cluster) {
    if (cluster.state() == ClusterState.RETIRED || draft.session() != null) {
      return cluster.state();
    }
    if (draft.hasCandidate() && draft.candidate().attempt().cluster() == cluster.number()) {
      return draft.candidate().recreate() && draft.clusters().size() > 1
          ? ClusterState.RESERVED
          : ClusterState.UP;
    }
    boolean needed =
        draft.isClusterOfRun(cluster)
            ? currentIsNeeded(draft, cluster)
            : previousIsNeeded(draft, cluster);
    return needed ? ClusterState.UP : ClusterState.RETIRED;
  }

  /**
   * A cleanly stopped job's cluster stays during the handover, from which its end would take CPU.
   */
  private static boolean currentIsNeeded(Draft draft, Cluster cluster) {
    return draft.jobActive()
        || aboutToBeFenced(draft)
        || (cleanUp(draft) != CleanupAction.DELETE_CLUSTER
            && Hosting.of(draft).isUsable(cluster.number()))
        || (draft.runState() == RunState.FENCED
            && draft.candidateState() == CandidateState.CHECKED
            && !draft.candidate().recreate()
            && draft.candidate().obstacle() == null);
  }

  /** The previous cluster stays until the new job is proven, since a rollback can use it. */
  private static boolean previousIsNeeded(Draft draft, Cluster cluster) {
    if (!draft.jobActive()
        || draft.run().progress().provenAt() != null
        || draft.hasCandidate()
        || heldStoredCandidate(draft, cluster)) {
      return false;
    }
    Fallback target = draft.rollbackTarget();
    return (target != null && target.run().attempt().cluster() == cluster.number())
        || !draft.elapsed(draft.run().launch().releasedAt(), Timeouts.REQUEST);
  }

  /** With high availability, Flink stores a job's result a moment after the job has ended. */
  private static boolean aboutToBeFenced(Draft draft) {
    KnownJob job = draft.flinkJob(draft.run());
    return draft.runState() == RunState.UNFENCED
        && job != null
        && job.details().rerunnable()
        && !draft.elapsed(draft.end().at(), Timeouts.SHORT_OUTAGE);
  }

  /** What stays of the cluster of a job that has ended. */
  private static CleanupAction cleanUp(Draft draft) {
    if (draft.runState() == RunState.UNFENCED
        || draft.hasCandidate()
        || draft.policy().suspended()
        || draft.deleted()) {
      return CleanupAction.DELETE_CLUSTER;
    }
    if (MainMethod.runsOn(draft.run())) {
      return CleanupAction.KEEP_CLUSTER;
    }
    Policy.Cleanup policy = draft.policy().cleanup();
    if (!Reruns.staysDown(draft)
        || !Hosting.of(draft).ownsPods()
        || policy.shutdownTtl().filter(ttl -> draft.elapsed(draft.end().at(), ttl)).isPresent()) {
      return CleanupAction.DELETE_CLUSTER;
    }
    return draft.jobEndedAs(Outcome.FINISHED) ? policy.afterJobSucceeds() : policy.afterJobFails();
  }

  /** Whether the candidate that this decision began with was on the cluster. */
  private static boolean heldStoredCandidate(Draft draft, Cluster cluster) {
    Candidate candidate = draft.stored().candidate();
    return candidate != null && candidate.attempt().cluster() == cluster.number();
  }
}
