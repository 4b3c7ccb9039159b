package dev.baton.e2e.soak;

import java.time.Duration;
import java.util.Optional;

/** How far an upgrade has come, in order. */
enum Step {
  PREPARING(Duration.ofSeconds(8)),
  CHECKING(Duration.ofSeconds(1)),
  STOPPING(Duration.ZERO),
  /** From the end of the old job until Flink has the new one. */
  RELEASING(Duration.ZERO),
  PROVING(Duration.ofSeconds(1)),
  DONE(Duration.ZERO);

  /** How long after the step begins a kill may fall. */
  final Duration spread;

  Step(Duration spread) {
    this.spread = spread;
  }

  static Optional<Step> underWay(String phase) {
    return Optional.ofNullable(
        switch (phase) {
          case "Preparing" -> PREPARING;
          case "Checking" -> CHECKING;
          case "Stopping" -> STOPPING;
          case "Fencing", "Locating", "Releasing" -> RELEASING;
          case "Proving" -> PROVING;
          default -> null;
        });
  }
}
