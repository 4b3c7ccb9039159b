package dev.baton.operator.reconcile;

import java.time.Duration;
import java.time.Instant;

/**
 * When the CRD of one kind last stored a whole status. It spares a new leader a probe for each of
 * its thousands of resources.
 */
final class LastProbe {
  private static final Duration RECENT = Duration.ofSeconds(2);

  private volatile Instant passedAt = Instant.EPOCH;

  boolean isRecent() {
    return Instant.now().isBefore(passedAt.plus(RECENT));
  }

  void passed() {
    passedAt = Instant.now();
  }

  void failed() {
    passedAt = Instant.EPOCH;
  }
}
