package dev.baton.operator.decide.hosting;

import dev.baton.api.config.Policy;
import dev.baton.api.spec.CleanupAction;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.cluster.StartUp;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.job.Reruns;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.FlinkView.KnownJob;
import dev.baton.operator.observation.MainMethod;
import java.util.Optional;

/** Says which of a job's clusters have pods. That follows from its run and its candidate. */
public final class ClusterStates {
  private ClusterStates() {}

  public static void update(Draft draft) {
    draft.clusters().updateStates(cluster -> wanted(draft, cluster));
    if (draft.job().hasEnded() && cleanUp(draft) == CleanupAction.DELETE_TASK_MANAGER) {
      draft.clusters().resize(draft.job().attempt().cluster(), 0);
    }
    if (StartUp.hasJustBeenGivenPods(draft)) {
      draft.candidate().restartTimeout();
    }
  }

  /** The idle cluster of the last good run, if that version can return to it. */
  public static Optional<Cluster> idleClusterOf(Draft draft, Version version) {
    return Optional.ofNullable(draft.job().rollbackTarget())
        .filter(target -> target.run().attempt().version().revision().equals(version.revision()))
        .flatMap(target -> draft.clusters().find(target.run().attempt().cluster()))
        .filter(
            cluster ->
                cluster.state() == ClusterState.UP
                    && !draft.job().runsOn(cluster)
                    && !heldStoredCandidate(draft, cluster)
                    && Hosting.of(draft).isUsable(cluster.number()));
  }

  /** Whether the job has ended, and only the end of its pods can fence it. */
  public static boolean mustEndForTheFence(Draft draft) {
    return draft.job().state() == RunState.UNFENCED && !aboutToBeFenced(draft);
  }

  static ClusterState wanted(Draft draft, Cluster cluster) {
    if (cluster.state() == ClusterState.RETIRED || draft.isSessionCluster()) {
      return cluster.state();
    }
    if (draft.candidate().exists() && draft.candidate().cluster() == cluster.number()) {
      return StartUp.stateOfNewCluster(draft);
    }
    boolean needed =
        draft.job().runsOn(cluster)
            ? currentIsNeeded(draft, cluster)
            : previousIsNeeded(draft, cluster);
    return needed ? ClusterState.UP : ClusterState.RETIRED;
  }

  /**
   * A cleanly stopped job's cluster stays during the handover, since ending it would take CPU from
   * the new job.
   */
  private static boolean currentIsNeeded(Draft draft, Cluster cluster) {
    return draft.job().isActive()
        || aboutToBeFenced(draft)
        || (draft.job().state() == RunState.FENCED && draft.standby().exists())
        || (cleanUp(draft) != CleanupAction.DELETE_CLUSTER
            && Hosting.of(draft).isUsable(cluster.number()))
        || (draft.job().state() == RunState.FENCED
            && draft.candidate().isChecked()
            && !draft.candidate().recreate()
            && !draft.candidate().isBlocked());
  }

  /** The previous cluster stays until the new job is proven, since a rollback can use it. */
  private static boolean previousIsNeeded(Draft draft, Cluster cluster) {
    if (!draft.job().isActive()
        || draft.job().run().proven()
        || draft.candidate().exists()
        || heldStoredCandidate(draft, cluster)) {
      return false;
    }
    Fallback target = draft.job().rollbackTarget();
    return (target != null && target.run().attempt().cluster() == cluster.number())
        || !draft.elapsed(draft.job().launch().releasedAt(), Timeouts.REQUEST);
  }

  /**
   * With high availability, Flink stores a job's result a moment after the job has ended, and a
   * successor starts only then. If that takes 10 s, the old cluster is scaled to zero first.
   */
  private static boolean aboutToBeFenced(Draft draft) {
    KnownJob job = draft.job().inFlink();
    return draft.job().state() == RunState.UNFENCED
        && job != null
        && job.details().rerunnable()
        && !draft.elapsed(draft.job().end().at(), Timeouts.SHORT_OUTAGE);
  }

  /** What stays of the cluster of a job that has ended. */
  private static CleanupAction cleanUp(Draft draft) {
    if (draft.job().state() == RunState.UNFENCED
        || draft.candidate().exists()
        || draft.policy().suspended()
        || draft.deleted()) {
      return CleanupAction.DELETE_CLUSTER;
    }
    if (MainMethod.runsOn(draft.job().run())) {
      return CleanupAction.KEEP_CLUSTER;
    }
    Policy.Cleanup policy = draft.policy().cleanup();
    if (!Reruns.staysDown(draft)
        || !Hosting.of(draft).ownsPods()
        || policy
            .shutdownTtl()
            .filter(ttl -> draft.elapsed(draft.job().end().at(), ttl))
            .isPresent()) {
      return CleanupAction.DELETE_CLUSTER;
    }
    return draft.job().endedAs(Outcome.FINISHED)
        ? policy.afterJobSucceeds()
        : policy.afterJobFails();
  }

  /** Whether the candidate that this decision began with was on the cluster. */
  private static boolean heldStoredCandidate(Draft draft, Cluster cluster) {
    Candidate candidate = draft.stored().candidate();
    return candidate != null && candidate.attempt().cluster() == cluster.number();
  }
}
