package dev.baton.api.config;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** When periodic snapshots are due: at an interval, or by a Quartz cron expression in UTC. */
public final class Schedule {
  private static final CronParser QUARTZ =
      new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.QUARTZ));
  private static final int MAX_CRON_LENGTH = 256;
  private static final Duration LONGEST = Duration.ofDays(36_500);

  private final String text;
  private final Function<Instant, Optional<Instant>> next;

  private Schedule(String text, Function<Instant, Optional<Instant>> next) {
    this.text = text;
    this.next = next;
  }

  /**
   * Empty if the text is neither an interval nor a cron expression. A blank text and an interval of
   * zero are never due.
   */
  public static Optional<Schedule> parse(String text) {
    Duration interval = text.isBlank() ? Duration.ZERO : Durations.parse(text).orElse(null);
    if (interval == null) {
      return cron(text.strip()).map(times -> new Schedule(text, last -> next(times, last)));
    }
    boolean never = interval.isZero() || interval.compareTo(LONGEST) > 0;
    return Optional.of(
        new Schedule(text, last -> never ? Optional.empty() : Optional.of(last.plus(interval))));
  }

  /** The first time after the given one at which a snapshot is due. */
  public Optional<Instant> after(Instant last) {
    return next.apply(last);
  }

  private static Optional<Instant> next(ExecutionTime times, Instant last) {
    // The library carries a fraction of a second over into its answer.
    return times
        .nextExecution(last.truncatedTo(ChronoUnit.SECONDS).atZone(ZoneOffset.UTC))
        .map(ZonedDateTime::toInstant);
  }

  static Optional<ExecutionTime> cron(String text) {
    if (text.length() > MAX_CRON_LENGTH) {
      return Optional.empty();
    }
    try {
      ExecutionTime times = ExecutionTime.forCron(QUARTZ.parse(text));
      // Some expressions parse, and fail only when they are used.
      Optional<Instant> unused = next(times, Instant.EPOCH);
      return Optional.of(times);
    } catch (RuntimeException malformed) {
      // Most malformed expressions give IllegalArgumentException, but some give an index error.
      return Optional.empty();
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Schedule schedule && text.equals(schedule.text);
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
