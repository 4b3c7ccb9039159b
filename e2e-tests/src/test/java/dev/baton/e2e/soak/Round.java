package dev.baton.e2e.soak;

import java.util.List;
import java.util.Optional;

/** One change of the spec. A version with a mistake must be refused or undone. */
record Round(
    int number,
    Optional<Mistake> mistake,
    String upgradeMode,
    Optional<Kill> kill,
    Optional<NodeFault> nodeFault) {
  String label() {
    return mistake.map(Mistake::argument).orElse("v") + number;
  }

  /** Whether the change may end with that reason. A kill can make a sound version fail. */
  boolean mayEndAs(String reason) {
    return mistake
        .map(it -> it.reason.equals(reason))
        .orElse(List.of("Running", "RolledBack").contains(reason));
  }
}
