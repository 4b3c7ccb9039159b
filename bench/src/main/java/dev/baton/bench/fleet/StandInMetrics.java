package dev.baton.bench.fleet;

import static java.util.stream.Collectors.joining;

import java.util.stream.IntStream;

/**
 * What the autoscaler reads of a job under a steady load that its size suits. The texts quote with
 * apostrophes.
 */
final class StandInMetrics {
  /** A source, and keyed vertices in a row behind it. */
  private static final int VERTICES = 4;

  private static final int PARALLELISM = 2;
  private static final long STARTED_AT = System.currentTimeMillis();

  private StandInMetrics() {}

  static String job(String jobId) {
    return "{'jid':'%s','vertices':[%s],'plan':{'nodes':[%s]}}"
        .formatted(
            jobId,
            IntStream.range(0, VERTICES).mapToObj(StandInMetrics::vertex).collect(joining(",")),
            IntStream.range(0, VERTICES).mapToObj(StandInMetrics::node).collect(joining(",")));
  }

  /** Serves as the list of the metrics' names too. Each subtask takes a record a millisecond. */
  static String ofAnyVertex() {
    double age = System.currentTimeMillis() - STARTED_AT;
    return "["
        + String.join(
            ",",
            metric("accumulateBusyTimeMs", 0.6 * age),
            metric("accumulateIdleTimeMs", 0.4 * age),
            metric("accumulateBackPressuredTimeMs", 0),
            metric("busyTimeMsPerSecond", 600),
            metric("numRecordsIn", age),
            metric("numRecordsOut", age),
            metric("Source__orders.numRecordsOut", age),
            metric("Source__orders.pendingRecords", 0))
        + "]";
  }

  private static String metric(String name, double each) {
    return "{'id':'"
        + name
        + "','max':"
        + each
        + ",'avg':"
        + each
        + ",'sum':"
        + PARALLELISM * each
        + "}";
  }

  private static String vertex(int number) {
    return "{'id':'%s','name':'step %d','parallelism':%d,'maxParallelism':128}"
        .formatted(id(number), number, PARALLELISM);
  }

  private static String node(int number) {
    String inputs = number == 0 ? "" : "{'id':'" + id(number - 1) + "','ship_strategy':'HASH'}";
    return "{'id':'%s','inputs':[%s]}".formatted(id(number), inputs);
  }

  private static String id(int number) {
    return "%032x".formatted(number);
  }
}
