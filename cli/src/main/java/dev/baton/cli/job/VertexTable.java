package dev.baton.cli.job;

import dev.baton.api.status.Autoscaling;
import dev.baton.api.status.VertexLoad;
import dev.baton.cli.terminal.Terminal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The load of an autoscaled job's vertices, as status shows it. */
final class VertexTable {
  private static final String UNKNOWN = "unknown";

  private VertexTable() {}

  static void print(Terminal terminal, Autoscaling autoscaling) {
    Instant measuredAt = autoscaling.measuredAt();
    if (measuredAt == null) {
      return;
    }
    terminal.out().println();
    terminal.table(
        Stream.concat(
                Stream.of(List.of("VERTEX", "LOAD", "BACKLOG", "PARALLELISM", "ADVISED", "LIMIT")),
                autoscaling.vertices().stream().map(VertexTable::row))
            .toList());
    terminal.out().println("Measured at " + measuredAt.truncatedTo(ChronoUnit.SECONDS) + ".");
  }

  private static List<String> row(VertexLoad vertex) {
    return List.of(
        Terminal.printable(vertex.name()),
        vertex.load() == null ? UNKNOWN : vertex.load() + "%",
        Objects.toString(vertex.backlog(), UNKNOWN),
        Integer.toString(vertex.parallelism()),
        Integer.toString(vertex.advised()),
        Terminal.printable(Objects.requireNonNullElse(vertex.limit(), "")));
  }
}
