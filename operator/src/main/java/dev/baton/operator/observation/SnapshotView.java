package dev.baton.operator.observation;

import dev.baton.api.snapshot.FlinkStateSnapshotSpec;
import dev.baton.api.snapshot.FlinkStateSnapshotStatus;
import dev.baton.api.snapshot.SnapshotState;
import dev.baton.api.status.SnapshotTriggerType;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One FlinkStateSnapshot with a valid spec.
 *
 * @param occasion MANUAL unless the job's resource created it for an upgrade or on a schedule
 * @param serial the number that the job's resource gave it, or 0
 * @param hasFinalizer whether it has Baton's finalizer
 */
public record SnapshotView(
    String name,
    String uid,
    Instant createdAt,
    FlinkStateSnapshotSpec spec,
    FlinkStateSnapshotStatus status,
    SnapshotTriggerType occasion,
    int serial,
    boolean deleted,
    boolean hasFinalizer) {

  public boolean savepoint() {
    return spec.savepoint() != null;
  }

  /** Whether it still asks for a snapshot to be taken. */
  public boolean pending() {
    return !status.isFinal() && spec.existingPath() == null;
  }

  /** The snapshot's path in storage, which is null until it is complete. */
  public @Nullable String path() {
    return status.state() == SnapshotState.COMPLETED ? status.path() : spec.existingPath();
  }

  /**
   * Whether deleting the resource deletes data. Only a savepoint that Baton took is ever deleted.
   */
  public boolean disposable() {
    return spec.disposesOnDelete()
        && status.state() == SnapshotState.COMPLETED
        && status.jobId() != null;
  }

  public Instant takenAt() {
    return Objects.requireNonNullElse(status.resultTimestamp(), createdAt);
  }
}
