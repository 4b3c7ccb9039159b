package dev.baton.api.status;

/** Why a snapshot is listed. The names are the values of the label snapshot.trigger-type. */
public enum SnapshotTriggerType {
  /** Someone asked for it, so it stays until they delete it. */
  MANUAL,
  /** A schedule. */
  PERIODIC,
  /** A job was stopped with it. */
  UPGRADE
}
