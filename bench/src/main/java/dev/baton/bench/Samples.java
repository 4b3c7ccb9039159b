package dev.baton.bench;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Measured durations. */
public record Samples(List<Duration> values) {
  public Samples {
    values = List.copyOf(values);
  }

  /** The smallest value that this share of all is not above. */
  public Duration percentile(int percent) {
    return values.stream().sorted().toList().get((values.size() * percent + 99) / 100 - 1);
  }

  public Duration median() {
    return percentile(50);
  }

  public Duration worst() {
    return percentile(100);
  }

  public static String seconds(Duration duration) {
    return String.format(Locale.ROOT, "%.2f", duration.toMillis() / 1000.0);
  }

  @Override
  public String toString() {
    return "median "
        + seconds(median())
        + " s, worst "
        + seconds(worst())
        + " s of "
        + values.size();
  }
}
