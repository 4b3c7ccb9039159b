package dev.baton.testjob.load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a {@link LoadJob} has written, over all its runs. */
public final class LoadOutput {
  private final List<Line> lines;

  /** One record as it was written. */
  public static final class Line {
    public final long millis;
    public final long number;
    public final int parallelism;

    private Line(String text) {
      String[] fields = text.split(" ", -1);
      millis = Long.parseLong(fields[0]);
      number = Long.parseLong(fields[1]);
      parallelism = Integer.parseInt(fields[2]);
    }
  }

  private LoadOutput(List<Line> lines) {
    this.lines = lines;
  }

  public static LoadOutput read(Path directory) throws IOException {
    List<Line> lines = new ArrayList<>();
    if (Files.isDirectory(directory)) {
      try (Stream<Path> files = Files.list(directory)) {
        for (Path file : files.collect(Collectors.toList())) {
          String text = Files.readString(file);
          text.substring(0, text.lastIndexOf('\n') + 1).lines().map(Line::new).forEach(lines::add);
        }
      }
    }
    lines.sort(Comparator.comparingLong(line -> line.millis));
    return new LoadOutput(lines);
  }

  /** In the order of time. */
  public List<Line> lines() {
    return Collections.unmodifiableList(lines);
  }

  /** The parallelisms that the worker has had, one after the other. */
  public List<Integer> parallelisms() {
    return IntStream.range(0, lines.size())
        .filter(i -> i == 0 || changesAt(i))
        .mapToObj(i -> lines.get(i).parallelism)
        .collect(Collectors.toList());
  }

  /** The time without output at each change of the parallelism. */
  public List<Duration> pauses() {
    return IntStream.range(1, lines.size())
        .filter(this::changesAt)
        .mapToObj(i -> Duration.ofMillis(lines.get(i).millis - lines.get(i - 1).millis))
        .collect(Collectors.toList());
  }

  /** How many records from the first on have been written, with none missing. */
  public long complete() {
    return written().nextClearBit(0);
  }

  public long repeated() {
    return (long) lines.size() - written().cardinality();
  }

  private boolean changesAt(int index) {
    return lines.get(index).parallelism != lines.get(index - 1).parallelism;
  }

  private BitSet written() {
    BitSet written = new BitSet();
    lines.forEach(line -> written.set(Math.toIntExact(line.number)));
    return written;
  }
}
