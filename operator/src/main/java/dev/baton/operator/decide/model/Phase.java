package dev.baton.operator.decide.model;

import java.util.Locale;

/** The part of its life cycle that a resource is in, as status.phase shows it. */
public enum Phase {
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

  public String text() {
    return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
  }
}
