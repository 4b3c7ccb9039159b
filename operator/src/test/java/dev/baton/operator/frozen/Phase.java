package dev.baton.operator.frozen;

import java.util.Locale;

/** The step that a deployment is at. */
enum Phase {
  PREPARING,
  CHECKING,
  STOPPING,
  FENCING,
  LOCATING,
  RELEASING,
  PROVING,
  RUNNING,
  RESCALING,
  MOVING,
  WAITING,
  SUSPENDED,
  FINISHED,
  FAILED,
  DELETING;

  String text() {
    return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
  }
}
