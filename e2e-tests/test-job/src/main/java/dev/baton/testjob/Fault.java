package dev.baton.testjob;

/** Something that a test can switch on and off in a running job. See {@link Switchboard}. */
public enum Fault {
  /** main() waits before it builds the graph. */
  HOLD_MAIN,
  /** No snapshot of any kind completes, while records keep flowing. */
  HOLD_SNAPSHOTS,
  /** Savepoints wait; checkpoints are not affected. */
  HOLD_SAVEPOINTS,
  /** Savepoints fail; checkpoints are not affected. */
  FAIL_SAVEPOINTS,
  /** The operator before the sink takes no record, so no barrier gets through either. */
  BACKPRESSURE,
  /** Tasks throw on every record and snapshot. */
  CRASH
}
