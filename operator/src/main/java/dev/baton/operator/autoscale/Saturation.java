package dev.baton.operator.autoscale;

import dev.baton.operator.autoscale.Sample.Counters;
import java.util.Objects;

/**
 * The time for which a source has been reading with hardly a pause, and its highest backlog since.
 *
 * <p>The backlog of a Kafka source that falls behind jumps and sinks in ever longer cycles, so that
 * most samples show it catching up. But it keeps reaching new highs. A source that has reported
 * with every sample until its peak has no such cycles, so its latest backlog is used as it is.
 *
 * @param first the counters at the start of that time
 * @param firstUnreportedMillis the tasks' age at the first sample without a report; infinite if
 *     there was none
 */
public record Saturation(Counters first, Counters peak, double firstUnreportedMillis) {
  /** The share of the time for which its average subtask must be busy or held back. */
  private static final double SATURATED = 0.95;

  /** An earlier peak may be that of a short spike, which Kafka has reported late. */
  private static final double LATE_PEAK_MILLIS = 45_000;

  /** A peak counts for so many times the time that it took to reach. */
  private static final int PATIENCE = 2;

  static Saturation startingAt(Counters first) {
    return new Saturation(first, first, Double.POSITIVE_INFINITY);
  }

  Saturation next(Counters before, Counters now, boolean unreported) {
    // The backlog of a job that stands still, as behind a sink that hangs, says nothing of its
    // size.
    if (now.recordsIn() <= before.recordsIn()
        || occupiedMillis(now) - occupiedMillis(before)
            < SATURATED * (now.ageMillis() - before.ageMillis())) {
      return startingAt(now);
    }
    return new Saturation(
        first,
        now.requiredBacklog() > peak.requiredBacklog() ? now : peak,
        unreported ? Math.min(firstUnreportedMillis, now.ageMillis()) : firstUnreportedMillis);
  }

  boolean keepsFallingBehind(Counters now) {
    double untilPeak = peak.ageMillis() - first.ageMillis();
    return firstUnreportedMillis < peak.ageMillis()
        && untilPeak >= LATE_PEAK_MILLIS
        && now.ageMillis() - peak.ageMillis() < PATIENCE * untilPeak;
  }

  private static double occupiedMillis(Counters counters) {
    return Objects.requireNonNullElse(counters.busyMillis(), 0.0) + counters.backPressuredMillis();
  }
}
