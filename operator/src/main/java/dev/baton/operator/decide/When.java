package dev.baton.operator.decide;

import dev.baton.operator.decide.goal.InPlaceRescale;
import dev.baton.operator.decide.job.JobStop;
import dev.baton.operator.decide.model.CandidateState;
import dev.baton.operator.decide.model.Draft;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.observation.SessionRole;

/** The conditions under which a row of the {@link Lifecycle} applies. */
enum When {
  NO_JOB_YET,
  /** A job has been released, and has not ended. */
  JOB_ACTIVE,
  NOT_STOPPING,
  /** The job has ended, but some of its tasks may still run. */
  NOT_FENCED,
  NO_CANDIDATE,
  /** There is a candidate that the goal has no use for. */
  CANDIDATE_OBSOLETE,
  /** The candidate has not yet passed the checks that allow the old job to be stopped. */
  NOT_CHECKED,
  /** The candidate has not passed its checks, or the old job has not been asked to stop. */
  STOP_NOT_COMMITTED,
  /** The candidate goes on from the state that the old job is stopped with. */
  KEEPS_STATE,
  /** The checkpoint that was to precede the old job's cancellation has not completed. */
  LAST_CHECKPOINT_FAILED,
  ONLY_PARALLELISM_DIFFERS,
  NOT_SUSPENDED,
  CLUSTERS_LEFT,
  SESSION_CLUSTER;

  boolean holds(Draft draft, Goal goal) {
    RunState run = draft.runState();
    CandidateState candidate = draft.candidateState();
    return switch (this) {
      case NO_JOB_YET -> run == RunState.NONE;
      case JOB_ACTIVE -> run.isActive();
      case NOT_STOPPING -> run != RunState.STOPPING;
      case NOT_FENCED -> run == RunState.UNFENCED;
      case NO_CANDIDATE -> candidate == CandidateState.NONE;
      case CANDIDATE_OBSOLETE ->
          draft.hasCandidate() && !(goal instanceof Start start && draft.hasCandidateFor(start));
      case NOT_CHECKED -> candidate == CandidateState.UNCHECKED;
      case STOP_NOT_COMMITTED -> candidate == CandidateState.UNCHECKED || run != RunState.STOPPING;
      case KEEPS_STATE -> Start.of(draft.candidate()).keepsState();
      case LAST_CHECKPOINT_FAILED -> run == RunState.STOPPING && JobStop.checkpointFailed(draft);
      case ONLY_PARALLELISM_DIFFERS -> InPlaceRescale.target(draft, goal).isPresent();
      case NOT_SUSPENDED -> !draft.suspended();
      case CLUSTERS_LEFT -> !draft.clusters().isEmpty();
      case SESSION_CLUSTER -> draft.observed().sessionRole() instanceof SessionRole.SessionCluster;
    };
  }
}
