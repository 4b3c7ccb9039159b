package dev.baton.operator.autoscale;

import dev.baton.operator.autoscale.Sample.Counters;
import dev.baton.operator.autoscale.Topology.Vertex;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each vertex did between two samples of one run. Rates are per second. */
record Interval(Sample from, Sample to) {
  /** Flink books an idle spell when it ends, or else this often. Until then it counts as busy. */
  private static final double IDLE_BOOKED_EVERY_SECONDS = 5;

  /** A backlog that takes a source longer than this to read is not just on its way. */
  private static final double BEHIND_SECONDS = 10;

  /**
   * A source falls behind if its backlog grows by more than this share of what it reads. One that
   * watermark alignment holds back does not.
   */
  private static final double FALLING_BEHIND = 0.1;

  boolean measures(Vertex vertex) {
    return to.vertices().containsKey(vertex.id());
  }

  boolean knowsBusyTime(Vertex vertex) {
    return measures(vertex)
        && from.of(vertex.id()).busyMillis() != null
        && to.of(vertex.id()).busyMillis() != null;
  }

  double seconds(Vertex vertex) {
    return (to.of(vertex.id()).ageMillis() - from.of(vertex.id()).ageMillis()) / 1000;
  }

  double in(Vertex vertex) {
    return Math.max(0, rate(vertex, Counters::recordsIn));
  }

  double out(Vertex vertex) {
    return Math.max(0, rate(vertex, Counters::recordsOut));
  }

  /** The records that came for it. Without a backlog to go by, those are the ones that it took. */
  double arrivals(Vertex vertex) {
    Inflow before = from.inflows().get(vertex.id());
    Inflow after = to.inflows().get(vertex.id());
    return before == null || after == null
        ? in(vertex)
        : (after.total() - before.total()) / seconds(vertex);
  }

  /** The share of the time in which its average subtask was busy. */
  double busy(Vertex vertex) {
    if (in(vertex) == 0) {
      return 0;
    }
    // A source that waits for its own fetcher counts as idle, however fast it falls behind.
    if (staysBehind(vertex) && rate(vertex, Counters::backlog) > FALLING_BEHIND * in(vertex)) {
      return Math.max(0, 1 - backPressured(vertex));
    }
    double unbookedIdleSeconds =
        Math.min(IDLE_BOOKED_EVERY_SECONDS, vertex.parallelism() / in(vertex));
    // Slow records are as far apart as rare ones, but leave no idle spell.
    return isNeverIdle(vertex)
        ? 1
        : Math.max(0, Math.min(1, countedBusy(vertex)) - unbookedIdleSeconds / seconds(vertex));
  }

  /** Whether it mostly waited for the next vertex, hung in one call, or is far behind. */
  boolean isBlocked(Vertex vertex) {
    return backPressured(vertex) > 0.5
        || (in(vertex) == 0 && isNeverIdle(vertex))
        || staysBehind(vertex);
  }

  private boolean isNeverIdle(Vertex vertex) {
    return countedBusy(vertex) > 0.98 && seconds(vertex) > 1.5 * IDLE_BOOKED_EVERY_SECONDS;
  }

  private double countedBusy(Vertex vertex) {
    return rate(vertex, Counters::busyMillis) / 1000;
  }

  private double backPressured(Vertex vertex) {
    return rate(vertex, Counters::backPressuredMillis) / 1000;
  }

  private boolean staysBehind(Vertex vertex) {
    return in(vertex) > 0
        && Stream.of(from, to)
            .map(sample -> sample.of(vertex.id()).backlog())
            .allMatch(backlog -> backlog != null && backlog > BEHIND_SECONDS * in(vertex));
  }

  /** The seconds that one record kept a subtask busy. */
  double cost(Vertex vertex) {
    return in(vertex) == 0 ? 0 : busy(vertex) * vertex.parallelism() / in(vertex);
  }

  private double rate(Vertex vertex, Function<Counters, @Nullable Double> counter) {
    if (!measures(vertex)) {
      return 0;
    }
    Double before = counter.apply(from.of(vertex.id()));
    Double after = counter.apply(to.of(vertex.id()));
    return before == null || after == null ? 0 : (after - before) / seconds(vertex);
  }
}
