package dev.baton.operator.simulation;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.PriorityQueue;
import java.util.SplittableRandom;

/** Simulated time and the one source of chance. All times are milliseconds. */
final class Timeline {
  static final long SECOND = 1000;
  static final long MINUTE = 60 * SECOND;

  private static final long START = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();

  private record Event(long at, long order, Runnable what) implements Comparable<Event> {
    @Override
    public int compareTo(Event other) {
      return at != other.at ? Long.compare(at, other.at) : Long.compare(order, other.order);
    }
  }

  private final PriorityQueue<Event> events = new PriorityQueue<>();
  private final SplittableRandom random;
  private final StringBuilder log;
  private long now = START;
  private long order;

  /** Writes down what happens only if there is a {@code log}, which changes nothing else. */
  Timeline(long seed, StringBuilder log) {
    this.random = new SplittableRandom(seed);
    this.log = log;
  }

  long now() {
    return now;
  }

  Instant instant() {
    return Instant.ofEpochMilli(now);
  }

  void after(long delay, Runnable what) {
    events.add(new Event(now + delay, order++, what));
  }

  /** Ends the history with a failure that the operator's code may have swallowed. */
  void failWith(Throwable failure) {
    events.add(
        new Event(
            now,
            -1,
            () -> {
              if (failure instanceof Violation violation) {
                throw violation;
              }
              throw new AssertionError(failure);
            }));
  }

  /** Runs the next event, or returns false if there is none by the deadline. */
  boolean step(long deadline) {
    Event next = events.peek();
    if (next == null || next.at > deadline) {
      now = deadline;
      return false;
    }
    events.remove();
    now = next.at;
    next.what.run();
    return true;
  }

  long between(long least, long most) {
    return random.nextLong(least, most + 1);
  }

  /** As likely to be milliseconds as seconds or minutes, within the bounds. */
  long anyScale(long least, long most) {
    return (long) (least * Math.pow((double) most / least, random.nextDouble()));
  }

  boolean percent(int chance) {
    return random.nextInt(100) < chance;
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  boolean logging() {
    return log != null;
  }

  /** Adds a line to the log, with each {} replaced by a value. */
  void log(String who, String what, Object... values) {
    if (log == null) {
      return;
    }
    log.append(
        String.format(
            Locale.ROOT,
            "%3d:%06.3f %-10s ",
            (now - START) / MINUTE,
            now % MINUTE / (double) SECOND,
            who));
    int from = 0;
    for (Object value : values) {
      int gap = what.indexOf("{}", from);
      log.append(what, from, gap).append(value);
      from = gap + 2;
    }
    log.append(what, from, what.length()).append('\n');
  }
}
