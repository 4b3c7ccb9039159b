package dev.baton.testjob.load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * When each record arrives, by the wall clock, so that a backlog grows while the job is down. It is
 * a file with a line for each change: the time in milliseconds since 1970, and the records a second
 * from then on. Lines may be added while the job runs.
 */
public final class Arrivals {
  private final List<Change> changes = new ArrayList<>();

  private static final class Change {
    final long millis;
    final double perMilli;
    final double before;

    Change(long millis, double perMilli, double before) {
      this.millis = millis;
      this.perMilli = perMilli;
      this.before = before;
    }

    double countAt(long time) {
      return before + (time - millis) * perMilli;
    }
  }

  private Arrivals() {}

  public static Arrivals read(Path file) throws IOException {
    Arrivals arrivals = new Arrivals();
    String text = Files.readString(file);
    text.substring(0, text.lastIndexOf('\n') + 1)
        .lines()
        .map(line -> line.split(" ", -1))
        .forEach(
            fields -> {
              long millis = Long.parseLong(fields[0]);
              arrivals.changes.add(
                  new Change(
                      millis, Double.parseDouble(fields[1]) / 1000, arrivals.exactCountAt(millis)));
            });
    return arrivals;
  }

  public static void append(Path file, Instant from, double perSecond) throws IOException {
    Files.writeString(
        file,
        from.toEpochMilli() + " " + perSecond + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
  }

  /** How many records have arrived by that time. They are numbered from 0. */
  public long countAt(long millis) {
    return (long) exactCountAt(millis);
  }

  /** When the record with that number arrives, in milliseconds since 1970. */
  public long timeOf(long number) {
    Change change = last(each -> each.before <= number + 1 && each.perMilli > 0).orElseThrow();
    return change.millis + (long) ((number + 1 - change.before) / change.perMilli);
  }

  private double exactCountAt(long millis) {
    return last(each -> each.millis <= millis).map(change -> change.countAt(millis)).orElse(0.0);
  }

  private Optional<Change> last(Predicate<Change> condition) {
    return changes.stream().filter(condition).reduce((earlier, later) -> later);
  }
}
