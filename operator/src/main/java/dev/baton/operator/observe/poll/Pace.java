package dev.baton.operator.observe.poll;

import java.time.Duration;
import java.time.Instant;

/**
 * How often to poll: quickly when something has just begun, and ever more slowly as it drags on.
 */
record Pace(Instant since, Duration fastest, Duration slowest) {
  private static final Duration SLOW = Duration.ofSeconds(5);

  static final Pace AT_REST = new Pace(Instant.EPOCH, SLOW, SLOW);

  /** For the downtime, where every millisecond counts. */
  static Pace urgent(Instant since) {
    return new Pace(since, Duration.ofMillis(10), Duration.ofSeconds(1));
  }

  static Pace attentive(Instant since) {
    return new Pace(since, Duration.ofMillis(400), SLOW);
  }

  Duration interval(Instant now) {
    Duration interval = Duration.between(since, now).dividedBy(40);
    return interval.compareTo(fastest) < 0
        ? fastest
        : interval.compareTo(slowest) > 0 ? slowest : interval;
  }
}
