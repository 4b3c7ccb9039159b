package dev.baton.e2e.soak;

import java.util.Locale;

/** What is wrong with a version of the soak job, and the reason that Baton has to end with. */
enum Mistake {
  KEY_TYPE("StateIncompatible"),
  STATE_TYPE("RolledBack"),
  OPEN("RolledBack"),
  RECORDS("RolledBack"),
  NO_CHECKPOINT("RolledBack"),
  /** It fails only after it has committed output. */
  LATE("RolledBack");

  final String reason;

  Mistake(String reason) {
    this.reason = reason;
  }

  String argument() {
    return name().toLowerCase(Locale.ROOT);
  }
}
