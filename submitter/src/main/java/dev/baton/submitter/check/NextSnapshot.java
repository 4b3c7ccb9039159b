package dev.baton.submitter.check;

/** The snapshot that a running job is going to be stopped with, and its successor restored from. */
public enum NextSnapshot {
  /** The job takes no further snapshot. */
  NONE,
  CHECKPOINT,
  NATIVE_SAVEPOINT,
  CANONICAL_SAVEPOINT;

  public boolean isSavepoint() {
    return this == NATIVE_SAVEPOINT || this == CANONICAL_SAVEPOINT;
  }
}
