package dev.baton.api.config;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads durations in Flink's notations. */
public final class Durations {
  private static final Pattern FORM = Pattern.compile("([0-9]{1,30})\\s*(\\p{L}*)");

  private Durations() {}

  /** A number with a unit, or ISO 8601 ({@code PT5M}), which Flink reads from 2.0. */
  public static Optional<Duration> parse(String text) {
    return parseWithUnit(text).or(() -> parseIso(text));
  }

  /** A whole number and a unit, milliseconds if there is none. */
  public static Optional<Duration> parseWithUnit(String text) {
    Matcher form = FORM.matcher(text.trim().toLowerCase(Locale.ROOT));
    if (!form.matches()) {
      return Optional.empty();
    }
    try {
      return Optional.ofNullable(unit(form.group(2)))
          .map(unit -> Duration.of(Long.parseLong(form.group(1)), unit));
    } catch (ArithmeticException | NumberFormatException tooLong) {
      return Optional.empty();
    }
  }

  private static Optional<Duration> parseIso(String text) {
    try {
      return Optional.of(Duration.parse(text.trim())).filter(duration -> !duration.isNegative());
    } catch (DateTimeParseException notIso) {
      return Optional.empty();
    }
  }

  private static @Nullable ChronoUnit unit(String label) {
    return switch (label) {
      case "d", "day", "days" -> ChronoUnit.DAYS;
      case "h", "hour", "hours" -> ChronoUnit.HOURS;
      case "m", "min", "minute", "minutes" -> ChronoUnit.MINUTES;
      case "s", "sec", "secs", "second", "seconds" -> ChronoUnit.SECONDS;
      case "", "ms", "milli", "millis", "millisecond", "milliseconds" -> ChronoUnit.MILLIS;
      case "µs", "micro", "micros", "microsecond", "microseconds" -> ChronoUnit.MICROS;
      case "ns", "nano", "nanos", "nanosecond", "nanoseconds" -> ChronoUnit.NANOS;
      default -> null;
    };
  }
}
