package dev.baton.examples.ledger.audit;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.LongSummaryStatistics;

/** What one Flink job, by its id, has written. */
public final class Run {
  private final List<Entry> entries;
  private final LongSummaryStatistics numbers;

  /** Takes at least one entry, in the order of time. */
  Run(List<Entry> entries) {
    this.entries = List.copyOf(entries);
    this.numbers = entries.stream().mapToLong(entry -> entry.number).summaryStatistics();
  }

  public String jobId() {
    return entries.get(0).jobId;
  }

  public String label() {
    return entries.get(0).label;
  }

  /** 1 for a run that started empty. */
  public long lowest() {
    return numbers.getMin();
  }

  public long highest() {
    return numbers.getMax();
  }

  public int records() {
    return entries.size();
  }

  /** How many records it wrote again, as it does when Flink restarts it from a checkpoint. */
  public long repeats() {
    return entries.size() - entries.stream().mapToLong(entry -> entry.number).distinct().count();
  }

  public Instant start() {
    return Instant.ofEpochMilli(entries.get(0).millis);
  }

  public Instant end() {
    return Instant.ofEpochMilli(entries.get(entries.size() - 1).millis);
  }

  /** The longest time between two records, counting only pauses that end after {@code since}. */
  public Duration longestPause(Instant since) {
    long longest = 0;
    for (int i = 1; i < entries.size(); i++) {
      if (entries.get(i).millis > since.toEpochMilli()) {
        longest = Math.max(longest, entries.get(i).millis - entries.get(i - 1).millis);
      }
    }
    return Duration.ofMillis(longest);
  }

  @Override
  public String toString() {
    return String.format(
        "%s: records %d to %d, from %s to %s, job %s",
        label(), lowest(), highest(), start(), end(), jobId());
  }
}
