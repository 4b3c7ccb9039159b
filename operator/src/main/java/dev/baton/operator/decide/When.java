package dev.baton.operator.decide;

import dev.baton.api.status.Purpose;
import dev.baton.api.status.ScalingStep;
import dev.baton.operator.decide.candidate.Readiness;
import dev.baton.operator.decide.cluster.StartUp;
import dev.baton.operator.decide.draft.CandidateDraft;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.goal.InPlaceRescale;
import dev.baton.operator.decide.goal.Promotions;
import dev.baton.operator.decide.job.JobStop;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.RunState;

/** The conditions under which a row of the {@link Lifecycle} applies. */
enum When {
  NO_JOB_YET,
  /** A job has been released, and has not ended. */
  JOB_ACTIVE,
  /** Flink shows all tasks of the active job running. */
  JOB_HEALTHY,
  NOT_STOPPING,
  /** The job has ended, but some of its tasks may still run. */
  ENDED_BUT_NOT_FENCED,
  NOT_SUSPENDED,
  /** The goal is a change or a move, and not the repair of a job that fails. */
  NOT_URGENT,
  ONLY_PARALLELISM_DIFFERS,
  /** The goal is a rescale by the autoscaler. */
  AUTOSCALED,
  /** And the adaptive scheduler can make that rescale. */
  AUTOSCALED_IN_PLACE,
  NO_CANDIDATE,
  /** There is a candidate that the goal has no use for. */
  CANDIDATE_OBSOLETE,
  /** The candidate has not yet passed the checks that allow the old job to be stopped. */
  NOT_CHECKED,
  /** The spec asks for a manual promotion, and does not name the candidate's revision. */
  NOT_PROMOTED,
  /** The resource only checks its spec, for kubectl baton check. */
  ONLY_A_CHECK,
  STANDBY_NOT_READY,
  /** The candidate is unchecked, and its cluster could still change to the strategy Recreate. */
  STRATEGY_UNDECIDED,
  /** The candidate has not passed its checks, or the old job has not been asked to stop. */
  STOP_NOT_COMMITTED,
  /** The candidate goes on from the state that the old job is stopped with. */
  STOPS_WITH_STATE,
  /** The checkpoint that was to precede the old job's cancellation has not completed. */
  LAST_CHECKPOINT_FAILED,
  /** It has completed, and a second one may still follow. */
  LAST_CHECKPOINT_TAKEN,
  /** With Recreate: status names the new cluster, which has not been given pods yet. */
  CLUSTER_RESERVED,
  /** With Recreate: the old cluster, after which the new one starts, has not gone yet. */
  OLD_CLUSTER_NOT_GONE,
  CLUSTER_NOT_READY,
  /** Baton was not tested with the candidate's version of Flink. */
  FLINK_UNTESTED,
  /** The resource still has a cluster. */
  CLUSTERS_LEFT,
  /** The session has an open cluster, which is one that may hold jobs. */
  CLUSTER_OPEN,
  TWO_CLUSTERS_OPEN;

  boolean holds(Draft draft, Goal goal) {
    RunState job = draft.job().state();
    CandidateDraft candidate = draft.candidate();
    return switch (this) {
      case NO_JOB_YET -> job == RunState.NONE;
      case JOB_ACTIVE -> job.isActive();
      case JOB_HEALTHY -> draft.job().isHealthy();
      case NOT_STOPPING -> job != RunState.STOPPING;
      case ENDED_BUT_NOT_FENCED -> job == RunState.UNFENCED;
      case NOT_SUSPENDED -> !draft.job().isSuspended();
      case NOT_URGENT -> !(goal instanceof Goal.BringUp start && start.repairs() && !start.moves());
      case ONLY_PARALLELISM_DIFFERS -> InPlaceRescale.target(draft, goal).isPresent();
      case AUTOSCALED -> goal instanceof Goal.Start start && start.purpose() == Purpose.RESCALE;
      case AUTOSCALED_IN_PLACE ->
          AUTOSCALED.holds(draft, goal)
              && draft.autoscaling().pendingStep().filter(ScalingStep::inPlace).isPresent();
      case NO_CANDIDATE -> !draft.newCluster().exists();
      case CANDIDATE_OBSOLETE -> draft.newCluster().exists() && !draft.newCluster().isFor(goal);
      case NOT_CHECKED -> !candidate.isChecked();
      case NOT_PROMOTED -> Promotions.isAwaited(draft, goal);
      case ONLY_A_CHECK -> draft.onlyChecks();
      case STANDBY_NOT_READY -> draft.standby().exists() && !draft.standby().isReady();
      case STRATEGY_UNDECIDED -> Readiness.strategyIsUndecided(draft);
      case STOP_NOT_COMMITTED -> !candidate.isChecked() || job != RunState.STOPPING;
      case STOPS_WITH_STATE -> candidate.goal().stopsWithState();
      case LAST_CHECKPOINT_FAILED -> job == RunState.STOPPING && JobStop.checkpointFailed(draft);
      case LAST_CHECKPOINT_TAKEN -> job == RunState.STOPPING && JobStop.checkpointCompleted(draft);
      case CLUSTER_RESERVED -> StartUp.isReserved(draft);
      case OLD_CLUSTER_NOT_GONE -> StartUp.awaitsOldCluster(draft);
      case CLUSTER_NOT_READY -> !Readiness.clusterIsReady(draft);
      case FLINK_UNTESTED -> candidate.builtJob().graph().needsWarmUp();
      case CLUSTERS_LEFT -> draft.clusters().count() > 0;
      case CLUSTER_OPEN -> !draft.session().open().isEmpty();
      case TWO_CLUSTERS_OPEN -> draft.session().open().size() > 1;
    };
  }
}
