package dev.baton.e2e.soak;

import java.util.Optional;

/** One change of the spec. A doomed version passes the check, and must be rolled back. */
record Round(int number, boolean doomed, String upgradeMode, Optional<Kill> kill) {
  String label() {
    return (doomed ? "doomed" : "v") + number;
  }
}
