package dev.baton.operator.decide.model;

import dev.baton.api.status.Run;
import org.jspecify.annotations.Nullable;

/**
 * The state of the last job that was released, which status.current records as a {@link Run}. A job
 * goes through these states in order, but can be stopped or can end in any of them, and goes back
 * if its stop is called off.
 */
public enum RunState {
  /** No job has been released yet. */
  NONE,
  /** The submitter may send the job, so it may be running, but Flink has not shown it yet. */
  RELEASED,
  /**
   * Flink has the job, and Baton asks it for a checkpoint. Until one completes, an upgrade can be
   * rolled back, and the previous cluster stays for that unless a newer change needs its place. The
   * rollback is due at once for a permanent failure, such as a missing class, and for any other the
   * second time. Failures of the storage or the network get until the readiness or the checkpoint
   * timeout, whichever is later.
   */
  PROVING,
  /**
   * The job has completed a checkpoint or, if it takes none by itself, its tasks have run. A new
   * version is still watched for job.watchPeriod: if it keeps failing, a revert gives its newest
   * state to the old code.
   */
  RUNNING,
  /** A savepoint, a last checkpoint or a cancellation has been requested. */
  STOPPING,
  /** The job has ended or was given up, but tasks of it may still run. Its pods are being ended. */
  UNFENCED,
  /** No task of the job can run again, so its state is final and another job may start. */
  FENCED;

  public static RunState of(@Nullable Run run) {
    if (run == null) {
      return NONE;
    }
    if (run.end() != null) {
      return run.end().fenced() ? FENCED : UNFENCED;
    }
    if (run.stopping()) {
      return STOPPING;
    }
    if (!run.seen()) {
      return RELEASED;
    }
    return run.proven() ? RUNNING : PROVING;
  }

  public boolean isActive() {
    return this != NONE && !hasEnded();
  }

  public boolean hasEnded() {
    return this == UNFENCED || this == FENCED;
  }
}
