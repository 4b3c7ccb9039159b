package dev.baton.operator.autoscale;

import dev.baton.api.status.JobSize;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * A source, a keyed worker and a sink, in which records flow like a fluid. It shows what Flink's
 * counters would.
 */
public final class FluidJob {
  public static final String SOURCE = "a".repeat(32);
  public static final String WORKER = "b".repeat(32);
  public static final String SINK = "c".repeat(32);
  private static final int KEY_GROUPS = 120;
  private static final double LIGHT_COST = 0.0001;

  /** The seconds that one record takes a subtask of the worker. */
  public double cost = 0.01;

  /** The share of all records that have one key. */
  double hotShare;

  /**
   * The records a second that the worker's subtasks can get through together, however many they
   * are.
   */
  double cap = Double.POSITIVE_INFINITY;

  boolean tellsBacklog = true;

  /** As Kafka's does, the source looks for new records only once it has read those it knows of. */
  boolean fetches;

  double backlog;
  double processed;

  private Map<String, Integer> parallelism = Map.of(SOURCE, 2, WORKER, 2, SINK, 2);
  private double fetched;
  private double age;
  private double records;
  private double workerBusy;
  private double skew = 1;

  public Topology topology() {
    return new Topology(
        List.of(
            vertex(SOURCE, "source", List.of()),
            vertex(WORKER, "worker", List.of(new Topology.Input(SOURCE, Topology.Edge.HASH))),
            vertex(SINK, "sink", List.of(new Topology.Input(WORKER, Topology.Edge.FORWARD)))));
  }

  public void restartWith(JobSize size) {
    parallelism = size == null ? Map.of(SOURCE, 2, WORKER, 2, SINK, 2) : size.parallelisms();
    fetched = 0;
    age = 0;
    records = 0;
    workerBusy = 0;
  }

  /** Lets one second pass, in which that many records arrive. */
  public void run(double arrivals) {
    int subtasks = parallelism.get(WORKER);
    double share =
        hotShare + (1 - hotShare) * Math.ceil((double) KEY_GROUPS / subtasks) / KEY_GROUPS;
    double capacity = Math.min(cap, 1 / (cost * share));
    double done = Math.min(capacity, backlog + arrivals);
    backlog += arrivals - done;
    fetched = fetches && fetched > done ? fetched - done : backlog;
    skew = capacity == cap ? 1 : share * subtasks;
    workerBusy += done / capacity / skew;
    records += done;
    processed += done;
    age++;
  }

  public Sample sample(Instant now) {
    return new Sample(
        now,
        Map.of(
            SOURCE,
                counters(
                    records * LIGHT_COST / parallelism.get(SOURCE),
                    tellsBacklog ? Double.valueOf(fetched) : null,
                    1),
            WORKER, counters(workerBusy, null, skew),
            SINK, counters(records * LIGHT_COST / parallelism.get(SINK), null, 1)));
  }

  private Sample.Counters counters(double busy, Double waiting, double skew) {
    return new Sample.Counters(age * 1000, busy * 1000, records, records, waiting, skew);
  }

  private Topology.Vertex vertex(String id, String name, List<Topology.Input> inputs) {
    return new Topology.Vertex(id, name, parallelism.get(id), KEY_GROUPS, "", inputs, 0, false);
  }
}
