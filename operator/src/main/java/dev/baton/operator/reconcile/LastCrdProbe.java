package dev.baton.operator.reconcile;

import java.time.Duration;
import java.time.Instant;

/**
 * When the CRD of one kind last stored a whole status. It spares a new leader a probe for each of
 * its thousands of resources.
 */
public final class LastCrdProbe {
  private static final Duration RECENT = Duration.ofSeconds(2);

  private volatile Instant passedAt = Instant.EPOCH;

  boolean isRecent(Instant now) {
    return now.isBefore(passedAt.plus(RECENT));
  }

  void passed(Instant now) {
    passedAt = now;
  }

  void failed() {
    passedAt = Instant.EPOCH;
  }
}
