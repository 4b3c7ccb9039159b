package dev.baton.operator.observation;

import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The last poll of a JobManager. */
public sealed interface FlinkView {

  /** It has not answered since then. */
  record Silent(Instant since, String error) implements FlinkView {}

  /** A cluster that holds no job of ours yet. */
  record Idle(int slots) implements FlinkView {}

  /** It does not know the job. That says nothing about whether the job ran. */
  record NoSuchJob(String jobId) implements FlinkView {}

  /**
   * It knows the job.
   *
   * @param state Flink's name for the job's state
   * @param healthy whether the job and all its tasks are running
   * @param checkpointId the last completed checkpoint
   * @param savepoint the last completed savepoint
   * @param failure the last exception of the job, or else of its checkpoints
   * @param trigger the result of the recorded stop request
   * @param taskManagers the addresses of the registered TaskManagers; read only when a node is lost
   */
  record KnownJob(
      String jobId,
      String state,
      boolean healthy,
      @Nullable Long checkpointId,
      boolean checkpointInProgress,
      @Nullable Savepoint savepoint,
      @Nullable String failure,
      @Nullable Trigger trigger,
      @Nullable Set<String> taskManagers)
      implements FlinkView {

    public KnownJob withTrigger(@Nullable Trigger trigger) {
      return new KnownJob(
          jobId,
          state,
          healthy,
          checkpointId,
          checkpointInProgress,
          savepoint,
          failure,
          trigger,
          taskManagers);
    }
  }

  /**
   * A completed savepoint.
   *
   * @param stoppedJob whether the job was stopped with it
   */
  record Savepoint(String path, boolean stoppedJob) {}

  /**
   * An asynchronous operation.
   *
   * @param detail the savepoint's path, or the cause of the failure
   */
  record Trigger(String id, State state, String detail) {
    /** How far it is. */
    public enum State {
      UNKNOWN,
      IN_PROGRESS,
      SUCCEEDED,
      FAILED
    }
  }
}
