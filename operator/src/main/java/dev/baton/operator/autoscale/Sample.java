package dev.baton.operator.autoscale;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The counters of all vertices at about one time. Flink's own rates are averages over a minute, so
 * the autoscaler takes differences of these.
 *
 * @param vertices by id, without those that have finished
 * @param inflows of the sources that tell their backlog, once the sample is part of a history
 */
public record Sample(Instant at, Map<String, Counters> vertices, Map<String, Inflow> inflows) {
  public Sample(Instant at, Map<String, Counters> vertices) {
    this(at, vertices, Map.of());
  }

  /**
   * What one vertex has done since its tasks started.
   *
   * @param ageMillis the age of its tasks when they were measured, which may be well before Flink
   *     serves the values
   * @param busyMillis of its average subtask; null if Flink does not measure it
   * @param backPressuredMillis of its average subtask
   * @param recordsIn for a source, the records that it has read
   * @param backlog the records that wait for a source; null if it does not tell
   * @param skew how many times as busy as the average its busiest subtask has been lately
   */
  public record Counters(
      double ageMillis,
      @Nullable Double busyMillis,
      double backPressuredMillis,
      double recordsIn,
      double recordsOut,
      @Nullable Double backlog,
      double skew) {
    /** Only for a source that tells its backlog. */
    double requiredBacklog() {
      return Objects.requireNonNull(backlog);
    }
  }

  /** This sample as the one that follows another of the same tasks, or as the first. */
  Sample following(@Nullable Sample earlier) {
    Map<String, Inflow> next = new HashMap<>();
    vertices.forEach(
        (id, counters) -> {
          if (counters.backlog() != null) {
            Inflow before = earlier == null ? null : earlier.inflows.get(id);
            next.put(
                id,
                earlier == null || before == null
                    ? Inflow.startingAt(counters)
                    : before.next(earlier.of(id), counters));
          }
        });
    return new Sample(at, vertices, Map.copyOf(next));
  }

  /** Whether each source that tells its backlog has told it anew with this sample. */
  boolean backlogsAreFresh() {
    return inflows.entrySet().stream()
        .allMatch(inflow -> inflow.getValue().reported().equals(of(inflow.getKey())));
  }

  /** The age of the youngest tasks. */
  Duration age() {
    return Duration.ofMillis(
        (long) vertices.values().stream().mapToDouble(Counters::ageMillis).min().orElse(0));
  }

  /** The least by which the age of any vertex has grown. It is negative after a restart. */
  double millisSince(Sample earlier) {
    return vertices.keySet().stream()
        .mapToDouble(id -> of(id).ageMillis() - earlier.of(id).ageMillis())
        .min()
        .orElse(0);
  }

  Counters of(String vertex) {
    return Objects.requireNonNull(vertices.get(vertex));
  }
}
