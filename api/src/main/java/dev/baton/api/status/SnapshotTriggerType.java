package dev.baton.api.status;

/** Why a snapshot was taken. The names are the values of the label snapshot.trigger-type. */
public enum SnapshotTriggerType {
  /** Someone asked for it, so it stays until they delete it. */
  MANUAL,
  /** A schedule asked for it. */
  PERIODIC,
  /** A job was stopped with it. */
  UPGRADE
}
