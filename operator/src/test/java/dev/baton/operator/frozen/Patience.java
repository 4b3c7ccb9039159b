package dev.baton.operator.frozen;

import java.time.Duration;

/** How long Baton waits for what, where the spec does not say. */
final class Patience {
  /** A JobManager or a released submitter may miss polls for this long without consequence. */
  static final Duration BLIP = Duration.ofSeconds(10);

  /** A submitter's JVM may need this long to open its port on a busy node. */
  static final Duration SUBMITTER_SILENCE = Duration.ofMinutes(1);

  static final Duration SUBMITTER_LINGERS = Duration.ofMinutes(1);

  /** The least time that pods and main() get, whatever the readiness timeout. */
  static final Duration START = Duration.ofMinutes(5);

  /** A request that Flink has not taken up or carried out by then is given up. */
  static final Duration REQUEST = Duration.ofSeconds(30);

  /** The most time given to a checkpoint that is wanted but not needed. */
  static final Duration OPTIONAL_CHECKPOINT = Duration.ofMinutes(1);

  /** The most time that a deletion gives the job's last checkpoint. */
  static final Duration CHECKPOINT_ON_DELETION = Duration.ofSeconds(15);

  /** A last checkpoint that takes longer is followed by one more. */
  static final Duration QUICK_CHECKPOINT = Duration.ofSeconds(2);

  /** A failed savepoint makes the job fail over; this is how long it gets to come back. */
  static final Duration FAILOVER = Duration.ofSeconds(15);

  /** A pod that outlives its grace period by this much is on a node that does not answer. */
  static final Duration OVERDUE_POD = Duration.ofSeconds(15);

  /** How soon an action whose effect has not been seen is asked for again. */
  static final Duration REPEAT = Duration.ofSeconds(1);

  private Patience() {}

  static Duration shorter(Duration a, Duration b) {
    return a.compareTo(b) <= 0 ? a : b;
  }

  static Duration longer(Duration a, Duration b) {
    return a.compareTo(b) >= 0 ? a : b;
  }

  /** {@code first}, doubled for each step, up to {@code most}. */
  static Duration doubling(Duration first, int steps, Duration most) {
    return shorter(first.multipliedBy(1L << Math.min(steps, 20)), most);
  }
}
