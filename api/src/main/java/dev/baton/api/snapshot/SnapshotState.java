package dev.baton.api.snapshot;

/** How far a request for a snapshot is. */
public enum SnapshotState {
  TRIGGER_PENDING,
  IN_PROGRESS,
  COMPLETED,
  FAILED,
  ABANDONED;

  public boolean isFinal() {
    return this != TRIGGER_PENDING && this != IN_PROGRESS;
  }
}
