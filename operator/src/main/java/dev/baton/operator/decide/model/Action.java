package dev.baton.operator.decide.model;

import dev.baton.api.snapshot.FlinkStateSnapshotStatus;
import dev.baton.api.spec.ChangedQueryState;
import dev.baton.api.status.PendingSnapshotResource;
import dev.baton.api.status.Storage;
import dev.baton.operator.observation.Lineage;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A call to make once the status is stored. Each is harmless to repeat, and the decision asks for
 * it again and again until it sees the effect.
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

  /** A write to a FlinkStateSnapshot. */
  sealed interface ToSnapshot extends Action {}

  /** Takes a checkpoint. A full one shares no file with earlier ones. */
  record Checkpoint(int cluster, String jobId, String triggerId, boolean full) implements ToFlink {}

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

  /** Asks the adaptive scheduler to give each of these vertices its parallelism. */
  record Rescale(int cluster, String jobId, Map<String, Integer> parallelisms) implements ToFlink {}

  /**
   * Sends the jars ahead and, unless {@code slots} is 0, runs a throw-away job.
   *
   * @param mustFinish whether the attempt fails if that job does not finish
   * @param needsStorage whether the attempt fails if a pod cannot read the state directories
   * @param besideOldJobAs if the old job runs on the same cluster, the id that the throw-away job
   *     is to have, so that it can be cancelled
   */
  record WarmUp(
      int attempt,
      int slots,
      boolean mustFinish,
      boolean needsStorage,
      @Nullable String besideOldJobAs)
      implements ToSubmitter {
    public static WarmUp ofJarsOnly(int attempt) {
      return new WarmUp(attempt, 0, false, false, null);
    }
  }

  /**
   * Has the candidate's TaskManagers fetch the files of the running job's checkpoints.
   *
   * @param canonical whether the job stops with a canonical savepoint, unless a quicker stop will
   *     do
   */
  record Stage(int attempt, String jobId, Storage storage, boolean canonical)
      implements ToSubmitter {}

  /** Has them fetch what the newest checkpoint has added since staging ended. */
  record CatchUp(int attempt, String jobId, Storage storage) implements ToSubmitter {}

  /** Asks for the newest snapshot of a run or, if it has none, for the path {@code otherwise}. */
  record Search(
      int attempt,
      String id,
      Scope scope,
      @Nullable Searched run,
      @Nullable String otherwise,
      Checks checks)
      implements ToSubmitter {
    public Search(
        int attempt, String id, Scope scope, @Nullable Searched run, @Nullable String otherwise) {
      this(
          attempt,
          id,
          scope,
          run,
          otherwise,
          new Checks(false, ChangedQueryState.REFUSE, false, null));
    }

    public Search with(Checks other) {
      return new Search(attempt, id, scope, run, otherwise, other);
    }
  }

  /**
   * How a search compares the job with the snapshot that it finds.
   *
   * @param thorough whether serializers and queries are compared too, which is too slow for the
   *     downtime
   * @param rehearsal whether no release can follow from the answer
   * @param openWithin the time that the stateful operators get to open; null to open none
   */
  record Checks(
      boolean thorough,
      ChangedQueryState changedQueryState,
      boolean rehearsal,
      @Nullable Duration openWithin) {}

  /** Where a search looks. */
  enum Scope {
    /** At one run, if any. */
    RUN,
    /** At all that earlier resources have left in the job's directories. */
    PREDECESSORS
  }

  /**
   * The run that a search looks at.
   *
   * @param neverAskedToStop whether it never got a stop request, so that none can have left a
   *     savepoint
   */
  record Searched(String jobId, Storage storage, boolean neverAskedToStop, NextSnapshot next) {
    /** A run that has ended, in a way that is not known. */
    public Searched(String jobId, Storage storage) {
      this(jobId, storage, false, NextSnapshot.NONE);
    }
  }

  /** What a running job is going to be stopped with, and so what its successor must restore. */
  enum NextSnapshot {
    NONE,
    CHECKPOINT,
    NATIVE_SAVEPOINT,
    CANONICAL_SAVEPOINT
  }

  /**
   * Lets the submitter send its job to Flink. With {@code leavesSnapshot} the job does not claim
   * its snapshot, whatever its options say.
   */
  record Release(
      int attempt,
      String pod,
      @Nullable String restorePath,
      boolean allowNonRestoredState,
      ChangedQueryState changedQueryState,
      boolean leavesSnapshot,
      Lineage lineage)
      implements ToSubmitter {}

  /** Asks a TaskManager to put off RocksDB's compactions for so long. A null withdraws that. */
  record DeferCompactions(String pod, @Nullable Duration atMost) implements Action {}

  /** Deletes the pod of a process that hangs, so that its kubelet kills it. */
  record DeletePod(String pod, String uid) implements Action {}

  /**
   * Has a StatefulSet try again to create a pod that was refused. By itself it waits up to 16 min.
   */
  record RetryPods(String statefulSet) implements Action {}

  /** Deletes the JobManager that the Apache operator keeps for its suspended job. */
  record DeleteApacheJobManager() implements Action {}

  /** Removes a pod from the API without waiting for its node. */
  record ForceDelete(String pod, String uid) implements Action {}

  /** Creates a FlinkStateSnapshot that status has recorded, unless it exists. */
  record CreateSnapshot(PendingSnapshotResource listing, boolean disposeOnDelete)
      implements ToSnapshot {}

  record ReportSnapshot(String name, String uid, FlinkStateSnapshotStatus status)
      implements ToSnapshot {}

  /**
   * Deletes a FlinkStateSnapshot and, if {@code dispose} is set, has it wait for its data to go.
   */
  record ExpireSnapshot(String name, String uid, boolean dispose) implements ToSnapshot {}

  /** Removes the finalizer from a deleted FlinkStateSnapshot. */
  record RemoveSnapshotFinalizer(String name, String uid) implements ToSnapshot {}
}
