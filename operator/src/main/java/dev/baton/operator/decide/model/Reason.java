package dev.baton.operator.decide.model;

import java.util.Arrays;

/** The reasons of the conditions. They are API: docs/troubleshooting.md has a row for each. */
public enum Reason {
  /** The job runs, and has completed a checkpoint if it takes any. Or the session cluster runs. */
  RUNNING("Running", Kind.READY),
  FINISHED("Finished", Kind.READY),
  SUSPENDED("Suspended", Kind.READY),
  CHECK_PASSED("CheckPassed", Kind.READY),

  PREPARING("Preparing", Kind.STEP),
  CHECKING("Checking", Kind.STEP),
  STAGING("StagingState", Kind.STEP),
  STOPPING("Stopping", Kind.STEP),
  FENCING("Fencing", Kind.STEP),
  LOCATING("Locating", Kind.STEP),
  RELEASING("Releasing", Kind.STEP),
  /** Waits for the first checkpoint, and for main() to return or to wait for its job. */
  PROVING("Proving", Kind.STEP),
  RESCALING("Rescaling", Kind.STEP),
  /** Waits for main() after its job has finished, or while a job that ends hands it records. */
  FINISHING("Finishing", Kind.STEP),
  MOVING_JOBS("MovingJobs", Kind.STEP),
  DELETING("Deleting", Kind.STEP),
  WAITING_FOR_TURN("WaitingForTurn", Kind.STEP),
  WAITING_FOR_APACHE("WaitingForApache", Kind.STEP),
  AWAITING_PROMOTION("AwaitingPromotion", Kind.STEP),

  /** Lasts until {@code upgrade.waitForRoom} has passed, or while a node is on its way. */
  WAITING_FOR_ROOM("WaitingForRoom", Kind.TRANSIENT),
  WAITING_FOR_LEFTOVERS("WaitingForLeftovers", Kind.TRANSIENT),
  /** Stalls if the job may still run on that node. */
  NODE_LOST("NodeLost", Kind.TRANSIENT),
  NODE_DRAINING("NodeDraining", Kind.TRANSIENT),
  JOB_RESTARTING("JobRestarting", Kind.TRANSIENT),
  JOB_MANAGER_UNREACHABLE("JobManagerUnreachable", Kind.TRANSIENT),
  /**
   * The JobManager was deleted or restarted, the job never reached it, or the job fails its health
   * check.
   */
  JOB_LOST("JobLost", Kind.TRANSIENT),
  CLUSTER_LOST("ClusterLost", Kind.TRANSIENT),
  SESSION_UNAVAILABLE("SessionUnavailable", Kind.TRANSIENT),
  JOB_CANCELLED("JobCancelled", Kind.TRANSIENT),
  /** Stalls if the FlinkStateSnapshot is missing or has failed. */
  SNAPSHOT_UNAVAILABLE("SnapshotUnavailable", Kind.TRANSIENT),

  /** Stalls at once if the job stays down, as under the restart policy {@code Never}. */
  JOB_FAILED("JobFailed", Kind.STALLS_IF_REPEATED),
  SUBMITTER_LOST("SubmitterLost", Kind.STALLS_IF_REPEATED),
  SAVEPOINT_FAILED("SavepointFailed", Kind.STALLS_IF_REPEATED),

  /**
   * The last valid spec keeps running. The scale subresource bypasses the webhook, so a number that
   * breaks a rule shows up only here.
   */
  INVALID_SPEC("InvalidSpec", Kind.STALLS),
  IMAGE_PULL_FAILED("ImagePullFailed", Kind.STALLS),
  PODS_REFUSED("PodsRefused", Kind.STALLS),
  UNSCHEDULABLE("Unschedulable", Kind.STALLS),
  POD_NOT_STARTING("PodNotStarting", Kind.STALLS),
  SUBMITTER_UNREACHABLE("SubmitterUnreachable", Kind.STALLS),
  PROGRAM_FAILED("ProgramFailed", Kind.STALLS),
  MULTIPLE_JOBS("MultipleJobs", Kind.STALLS),
  UNSUPPORTED_FLINK("UnsupportedFlink", Kind.STALLS),
  TOO_FEW_SLOTS("TooFewSlots", Kind.STALLS),
  /** The strategy {@code Recreate} does without the warm-up, unless Flink is untested. */
  WARM_UP_FAILED("WarmUpFailed", Kind.STALLS),
  STATE_INCOMPATIBLE("StateIncompatible", Kind.STALLS),
  /**
   * An operator does not open, or could not be tried. One that needs a TaskManager's volume or
   * memory needs them in {@code spec.submitter} too.
   */
  OPEN_FAILED("OpenFailed", Kind.STALLS),
  /** The search is repeated with back-off, so this passes if storage changes. */
  STATE_AMBIGUOUS("StateAmbiguous", Kind.STALLS),
  STATE_NOT_DURABLE("StateNotDurable", Kind.STALLS),
  /** The search is repeated with back-off, so this passes once the other job is cancelled. */
  PREDECESSOR_MAY_RUN("PredecessorMayRun", Kind.STALLS),
  STATE_TOO_OLD("StateTooOld", Kind.STALLS),
  STORAGE_UNREACHABLE("StorageUnreachable", Kind.STALLS),
  NOT_READY_IN_TIME("NotReadyInTime", Kind.STALLS),
  CHECKPOINTS_FAILING("CheckpointsFailing", Kind.STALLS),
  ROLLED_BACK("RolledBack", Kind.STALLS),
  /** A job cannot move, or was submitted by hand, so its session's old cluster stays. */
  JOBS_NOT_MOVED("JobsNotMoved", Kind.STALLS),
  MIGRATION_BLOCKED("MigrationBlocked", Kind.STALLS),
  CRD_OUTDATED("CrdOutdated", Kind.STALLS),
  STATUS_LOST("StatusLost", Kind.STALLS);

  /** What a reason means for the conditions: Ready, Reconciling, or Stalled. */
  enum Kind {
    READY,
    STEP,
    TRANSIENT,
    STALLS_IF_REPEATED,
    STALLS
  }

  private final String text;
  private final Kind kind;

  Reason(String text, Kind kind) {
    this.text = text;
    this.kind = kind;
  }

  public String text() {
    return text;
  }

  Kind kind() {
    return kind;
  }

  /** Reads a stored reason. One that only a newer Baton knows is taken to need a person. */
  public static Reason of(String text) {
    return Arrays.stream(values())
        .filter(reason -> reason.text.equals(text))
        .findFirst()
        .orElse(POD_NOT_STARTING);
  }
}
