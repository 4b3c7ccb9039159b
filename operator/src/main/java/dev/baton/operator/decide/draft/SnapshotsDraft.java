package dev.baton.operator.decide.draft;

import dev.baton.api.status.CompletedSnapshot;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.HandledSnapshotRequests;
import dev.baton.api.status.PendingSnapshotResource;
import dev.baton.api.status.Retention;
import dev.baton.api.status.SnapshotOperation;
import dev.baton.api.status.SnapshotTriggerType;
import dev.baton.api.status.SnapshotsStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The parts of the status that concern FlinkStateSnapshots and the deletion of old state. */
public final class SnapshotsDraft {
  /** This bounds the status while the API server refuses to create FlinkStateSnapshots. */
  private static final int MOST_PENDING = 10;

  private final boolean available;

  private @Nullable SnapshotsStatus snapshots;
  private @Nullable Retention retention;

  SnapshotsDraft(FlinkDeploymentStatus stored, boolean available) {
    this.available = available;
    snapshots = stored.snapshots();
    retention = stored.retention();
  }

  /** Whether the resource is a job, and the CRD of FlinkStateSnapshot is installed. */
  public boolean areAvailable() {
    return available;
  }

  /** Whether status has begun to record the requests for snapshots. */
  public boolean areTracked() {
    return snapshots != null;
  }

  /** The last nonces, annotation and scheduled times that have led to a snapshot. */
  public HandledSnapshotRequests handledRequests() {
    return get().requests();
  }

  /** The FlinkStateSnapshots that have been given a number, and are not seen to exist yet. */
  public List<PendingSnapshotResource> pendingResources() {
    return snapshots == null ? List.of() : snapshots.unlisted();
  }

  /** The last try at a requested snapshot, until its FlinkStateSnapshot shows the result. */
  public @Nullable SnapshotOperation operation() {
    return snapshots == null ? null : snapshots.take();
  }

  /** The requested snapshot that Flink may be working on. */
  public @Nullable SnapshotOperation inProgress() {
    SnapshotOperation operation = operation();
    return operation != null && operation.underWay() ? operation : null;
  }

  public @Nullable Retention retention() {
    return retention;
  }

  public @Nullable SnapshotsStatus toStatus() {
    return snapshots;
  }

  public void recordHandledRequests(HandledSnapshotRequests requests) {
    snapshots =
        snapshots == null
            ? new SnapshotsStatus(requests, 0, List.of(), null)
            : snapshots.withRequests(requests);
  }

  /** Records that a FlinkStateSnapshot is to be created, for a snapshot that is due or complete. */
  public void addPendingResource(
      SnapshotTriggerType trigger, boolean savepoint, @Nullable CompletedSnapshot completed) {
    if (snapshots != null && available) {
      int serial = snapshots.serial() + 1;
      List<PendingSnapshotResource> pending = new ArrayList<>(snapshots.unlisted());
      pending.add(new PendingSnapshotResource(serial, trigger, savepoint, completed));
      snapshots =
          new SnapshotsStatus(
              snapshots.requests(),
              serial,
              pending.subList(Math.max(0, pending.size() - MOST_PENDING), pending.size()),
              snapshots.take());
    }
  }

  public void recordPendingResources(List<PendingSnapshotResource> pending) {
    snapshots = get().withUnlisted(pending);
  }

  public void recordOperation(SnapshotOperation operation) {
    snapshots = get().withTake(operation);
  }

  public void forgetOperation() {
    snapshots = get().withTake(null);
  }

  public void recordRetention(Retention retention) {
    this.retention = retention;
  }

  private SnapshotsStatus get() {
    return Objects.requireNonNull(snapshots, "Snapshots are not tracked yet.");
  }
}
