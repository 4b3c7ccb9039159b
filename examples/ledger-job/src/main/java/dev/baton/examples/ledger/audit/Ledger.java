package dev.baton.examples.ledger.audit;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.baton.examples.ledger.Booking;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Everything that the job has written so far, over all its runs. */
public final class Ledger {
  private final List<Entry> entries;
  private final List<Run> runs;

  private Ledger(List<Entry> entries) {
    this.entries = entries;
    this.runs =
        entries.stream()
            .collect(groupingBy(entry -> entry.jobId, LinkedHashMap::new, toList()))
            .values()
            .stream()
            .map(Run::new)
            .collect(toList());
  }

  public static Ledger parse(Stream<String> lines) {
    return new Ledger(
        lines
            .map(Entry::parse)
            .sorted(Comparator.comparingLong(entry -> entry.millis))
            .collect(toList()));
  }

  /** Reads the output directory, which the job may be writing to or not have created yet. */
  public static Ledger read(Path directory) {
    if (!Files.isDirectory(directory)) {
      return parse(Stream.empty());
    }
    List<String> lines = new ArrayList<>();
    try (Stream<Path> listing = Files.list(directory)) {
      // List first: then a writer that is seen has predecessors whose files are complete.
      for (Path file : listing.collect(toList())) {
        String text = Files.readString(file);
        text.substring(0, text.lastIndexOf('\n') + 1).lines().forEach(lines::add);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return parse(lines.stream());
  }

  /** In the order in which they began to write. */
  public List<Run> runs() {
    return List.copyOf(runs);
  }

  public Optional<Run> run(String jobId) {
    return runs.stream().filter(run -> run.jobId().equals(jobId)).findFirst();
  }

  /** Numbers that are missing although a later one of the same account was written. */
  public List<Long> lost() {
    BitSet written = new BitSet();
    long[] highest = new long[Booking.ACCOUNTS];
    for (Entry entry : entries) {
      written.set(Math.toIntExact(entry.number));
      int account = Booking.accountOf(entry.number);
      highest[account] = Math.max(highest[account], entry.number);
    }
    return LongStream.range(1, written.length())
        .filter(number -> !written.get((int) number) && number < highest[Booking.accountOf(number)])
        .boxed()
        .collect(toList());
  }

  /** Each further writing of a number. */
  public List<Long> repeated() {
    BitSet written = new BitSet();
    List<Long> repeated = new ArrayList<>();
    for (Entry entry : entries) {
      if (written.get(Math.toIntExact(entry.number))) {
        repeated.add(entry.number);
      }
      written.set(Math.toIntExact(entry.number));
    }
    return repeated;
  }

  /** Entries that show lost keyed state, or state that does not fit the source's position. */
  public List<Entry> wrongTotals() {
    return entries.stream().filter(entry -> !entry.hasRightTotal()).collect(toList());
  }

  /** From each run's last record to the next run's first. Negative where the two overlap. */
  public List<Duration> gaps() {
    List<Duration> gaps = new ArrayList<>();
    for (int i = 1; i < runs.size(); i++) {
      gaps.add(Duration.between(runs.get(i - 1).end(), runs.get(i).start()));
    }
    return gaps;
  }

  public boolean hasOverlappingRuns() {
    return gaps().stream().anyMatch(Duration::isNegative);
  }

  @Override
  public String toString() {
    return runs.isEmpty() ? "no records" : runs.stream().map(Run::toString).collect(joining("\n"));
  }
}
