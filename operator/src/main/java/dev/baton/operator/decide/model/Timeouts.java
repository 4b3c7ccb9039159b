package dev.baton.operator.decide.model;

import dev.baton.api.config.Policy;
import dev.baton.api.status.Progress;
import java.time.Duration;

/** How long Baton waits for what, where the spec does not say. */
public final class Timeouts {
  /** A failure that lasts no longer than this, such as a few missed polls, has no consequence. */
  public static final Duration SHORT_OUTAGE = Duration.ofSeconds(10);

  /** While the job is down and its standby waits, a process gets this long after a missed poll. */
  public static final Duration SILENCE_IN_DOWNTIME = Duration.ofSeconds(2);

  /** An upgrade goes on without a standby that is not ready by then. */
  public static final Duration STANDBY = Duration.ofMinutes(2);

  /**
   * How long a stop with a savepoint waits for a job that has been interrupted, as by an eviction.
   */
  public static final Duration INTERRUPTION = Duration.ofSeconds(90);

  /** A submitter's JVM may need this long to open its port on a busy node. */
  public static final Duration SUBMITTER_SILENCE = Duration.ofMinutes(1);

  /**
   * A start problem that may pass needs a person only after this. Kubernetes has tried thrice by
   * then.
   */
  public static final Duration PASSING_PROBLEM = Duration.ofSeconds(40);

  /** The time in which a node that is on its way arrives. Cluster Autoscaler gives up after it. */
  public static final Duration NEW_NODE = Duration.ofMinutes(15);

  /** Kubernetes marks the nodes that it has lost one by one, and all of them within this time. */
  public static final Duration NODES_NOTICED = Duration.ofSeconds(75);

  /** The longest that a submitter's pod is kept once Flink has its job. */
  public static final Duration SUBMITTER_KEPT = Duration.ofMinutes(1);

  /** The least time that pods and main() get, whatever the readiness timeout. */
  public static final Duration START_UP = Duration.ofMinutes(5);

  /** A request that Flink has not taken up or carried out by then is given up. */
  public static final Duration REQUEST = Duration.ofSeconds(30);

  /** The most time given to a checkpoint that is wanted but not needed. */
  public static final Duration OPTIONAL_CHECKPOINT = Duration.ofMinutes(1);

  /** The most time that a deletion gives the job's last checkpoint. */
  public static final Duration CHECKPOINT_ON_DELETION = Duration.ofSeconds(15);

  /** A checkpoint before a cancellation that takes longer than this is followed by a second one. */
  public static final Duration QUICK_CHECKPOINT = Duration.ofSeconds(2);

  /** A failed savepoint makes the job fail over; this is how long it gets to come back. */
  public static final Duration FAILOVER = Duration.ofSeconds(15);

  /** A pod that outlives its grace period by this much is on a node that does not answer. */
  public static final Duration OVERDUE_POD = Duration.ofSeconds(15);

  /** How soon an action whose effect has not been seen is asked for again. */
  public static final Duration RESEND = Duration.ofSeconds(1);

  /** The Apache operator's CRD may come and go, so its resource is polled rather than watched. */
  public static final Duration APACHE_POLL = Duration.ofSeconds(2);

  private Timeouts() {}

  /** The time that a cluster gets to come up. */
  public static Duration startUp(Policy policy) {
    return longer(policy.readinessTimeout(), START_UP);
  }

  /** The time that the operators get to open in a check. */
  public static Duration opening(Policy policy) {
    return longer(policy.readinessTimeout(), Duration.ofSeconds(30));
  }

  public static Duration shorter(Duration a, Duration b) {
    return a.compareTo(b) <= 0 ? a : b;
  }

  public static Duration longer(Duration a, Duration b) {
    return a.compareTo(b) >= 0 ? a : b;
  }

  /** {@code first}, doubled so many times, up to {@code most}. */
  public static Duration doubling(Duration first, int times, Duration most) {
    return shorter(first.multipliedBy(1L << Math.min(times, 20)), most);
  }

  /**
   * How long a submitter whose main() does not run on is kept once Flink has the job. Ending it at
   * once would take CPU from the job's start, and would hide a second call of execute().
   */
  public static Duration submitterKeptFor(Progress progress) {
    if (progress.provenAt() == null) {
      return SUBMITTER_KEPT;
    }
    return progress.mainEnded() ? Duration.ZERO : SHORT_OUTAGE;
  }
}
