package dev.baton.operator.autoscale;

import dev.baton.operator.autoscale.Sample.Counters;

/**
 * An estimate of the records that have come for a source: those that it has read, and its backlog.
 *
 * <p>Kafka's consumer learns where a partition ends only when it fetches, and a slow job works on
 * one fetch for many samples. Meanwhile nothing seems to come, and then all of it at once. So what
 * comes is spread over the time since the last such report, and that rate is taken to go on. A
 * source that keeps falling behind is taken to receive at least as many records as it reads.
 *
 * @param total counted from an arbitrary start
 * @param reported the counters when records were last seen to come, or seen not to
 * @param rate the records a second that they showed
 * @param lastingRate the lesser of the last two such rates, since a single burst does not go on
 */
public record Inflow(
    double total, Counters reported, double rate, double lastingRate, Saturation saturation) {
  /** Counters are not read at one instant, so their sum may rise by this share of what was read. */
  private static final double JITTER = 0.05;

  static Inflow startingAt(Counters first) {
    return new Inflow(0, first, Double.POSITIVE_INFINITY, 0, Saturation.startingAt(first));
  }

  Inflow next(Counters before, Counters now) {
    double seconds = (now.ageMillis() - before.ageMillis()) / 1000;
    double read = now.recordsIn() - reported.recordsIn();
    double come = read + now.requiredBacklog() - reported.requiredBacklog();
    boolean unreported =
        now.requiredBacklog() > 0 && now.recordsIn() > before.recordsIn() && come <= JITTER * read;
    Saturation saturated = saturation.next(before, now, unreported);
    double least = saturated.keepsFallingBehind(now) ? now.recordsIn() - before.recordsIn() : 0;
    if (unreported) {
      return new Inflow(
          total + Math.max(least, lastingRate * seconds), reported, rate, lastingRate, saturated);
    }
    double shown = Math.max(0, come) * 1000 / (now.ageMillis() - reported.ageMillis());
    return new Inflow(
        total + Math.max(least, shown * seconds), now, shown, Math.min(rate, shown), saturated);
  }
}
