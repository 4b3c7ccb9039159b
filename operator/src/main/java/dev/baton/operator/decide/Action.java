package dev.baton.operator.decide;

import dev.baton.api.status.Storage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call to make once the status is stored. Each is harmless to repeat, and the decision asks for
 * it on every pass until it sees the effect.
 */
public sealed interface Action {

  /** A call to a cluster's JobManager. */
  sealed interface ToFlink extends Action {
    int cluster();
  }

  /** A call to an attempt's submitter. */
  sealed interface ToSubmitter extends Action {
    int attempt();
  }

  record Checkpoint(int cluster, String jobId, String triggerId) implements ToFlink {}

  /**
   * Takes a savepoint and, if {@code stop} is set, ends the job with it. Draining fires every
   * event-time timer, so it is never for an upgrade.
   */
  record Savepoint(
      int cluster,
      String jobId,
      String triggerId,
      String directory,
      boolean nativeFormat,
      boolean stop,
      boolean drain)
      implements ToFlink {}

  record Cancel(int cluster, String jobId) implements ToFlink {}

  /** Asks the adaptive scheduler to give these vertices that parallelism. */
  record Rescale(int cluster, String jobId, List<String> vertices, int parallelism)
      implements ToFlink {}

  /** Sends the jars ahead and, unless {@code slots} is 0, runs a throw-away job. */
  record WarmUp(int attempt, int slots) implements ToSubmitter {}

  /** Asks for the newest snapshot of a run or, if it has none, for {@code otherwise}. */
  record Search(int attempt, String id, @Nullable Searched run, @Nullable String otherwise)
      implements ToSubmitter {}

  /** The run that a search looks at. */
  record Searched(String jobId, Storage storage) {}

  record Release(
      int attempt, String pod, @Nullable String restorePath, boolean allowNonRestoredState)
      implements ToSubmitter {}

  /** Removes a pod from the API without waiting for its node. */
  record ForceDelete(String pod, String uid) implements Action {}
}
