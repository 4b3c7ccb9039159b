package dev.baton.api.config;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Times that recur, in UTC: a range of each day, the seconds that a Quartz cron expression matches,
 * or what both have in common.
 */
public final class TimePeriod {
  private static final Pattern DAILY =
      Pattern.compile("(\\d{1,2}(?::\\d{1,2}){1,2}) *- *(\\d{1,2}(?::\\d{1,2}){1,2})");
  private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("H:m[:s]", Locale.ROOT);

  private final String text;
  private final List<Predicate<ZonedDateTime>> conditions;

  private TimePeriod(String text, List<Predicate<ZonedDateTime>> conditions) {
    this.text = text;
    this.conditions = conditions;
  }

  /** Reads {@code 9:30-11:00}, {@code * * 9-11 ? * MON-FRI}, or the two joined by {@code &&}. */
  public static Optional<TimePeriod> parse(String text) {
    List<Optional<Predicate<ZonedDateTime>>> parts =
        Stream.of(text.split("&&", 2)).map(String::strip).map(TimePeriod::condition).toList();
    return parts.stream().allMatch(Optional::isPresent)
        ? Optional.of(new TimePeriod(text, parts.stream().flatMap(Optional::stream).toList()))
        : Optional.empty();
  }

  public boolean contains(Instant instant) {
    ZonedDateTime time = instant.truncatedTo(ChronoUnit.SECONDS).atZone(ZoneOffset.UTC);
    return conditions.stream().allMatch(condition -> condition.test(time));
  }

  private static Optional<Predicate<ZonedDateTime>> condition(String text) {
    Matcher daily = DAILY.matcher(text);
    if (!daily.matches()) {
      return Schedule.cron(text).map(times -> times::isMatch);
    }
    try {
      LocalTime from = LocalTime.parse(daily.group(1), TIME);
      LocalTime to =
          daily.group(2).startsWith("24:")
                  && LocalTime.parse(daily.group(2), TIME).equals(LocalTime.MIDNIGHT)
              ? LocalTime.MAX
              : LocalTime.parse(daily.group(2), TIME);
      // A range that ends before it begins runs over midnight.
      return Optional.of(
          time ->
              from.isAfter(to)
                  ? !time.toLocalTime().isBefore(from) || !time.toLocalTime().isAfter(to)
                  : !time.toLocalTime().isBefore(from) && !time.toLocalTime().isAfter(to));
    } catch (DateTimeException noSuchTime) {
      return Optional.empty();
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TimePeriod period && text.equals(period.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
