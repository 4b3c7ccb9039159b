package dev.baton.bench;

import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;

/** Polls, as seldom as the caller can bear: a poll takes processor time from what is measured. */
public final class Waiting {
  private static final Duration PATIENCE = Duration.ofMinutes(20);

  private Waiting() {}

  public static void until(String what, Duration interval, BooleanSupplier condition) {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.getAsBoolean()) {
      if (Instant.now().isAfter(deadline)) {
        throw new IllegalStateException("Gave up waiting until " + what);
      }
      pause(interval);
    }
  }

  public static void pause(Duration duration) {
    try {
      Thread.sleep(duration.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
