package dev.baton.operator.remote;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;

/**
 * Reads from a job's metrics whether records flow. A task's own counts show only the records that
 * go to other tasks, so those of its operators are read, which a job of one task has too.
 */
record RecordCounts(Function<String, CompletableFuture<JsonNode>> get) {
  /** Flink lists the sources first, and one of them is enough. */
  private static final int MOST_VERTICES = 8;

  private static final int MOST_METRICS = 8;

  CompletableFuture<Boolean> anyAboveZero(String jobId) {
    return get.apply(FlinkPaths.job(jobId))
        .thenCompose(
            job -> {
              CompletableFuture<Boolean> any = CompletableFuture.completedFuture(false);
              for (String vertex :
                  texts(job.path("vertices"), "id").limit(MOST_VERTICES).toList()) {
                String metrics =
                    FlinkPaths.job(jobId)
                        + "/vertices/"
                        + FlinkPaths.id(vertex)
                        + "/subtasks/metrics";
                any =
                    any.thenCompose(
                        found ->
                            found ? CompletableFuture.completedFuture(true) : inVertex(metrics));
              }
              return any;
            });
  }

  private CompletableFuture<Boolean> inVertex(String metrics) {
    return get.apply(metrics)
        .thenCompose(
            available -> {
              // Flink splits the parameter at each comma, even one that is escaped.
              String names =
                  texts(available, "id")
                      .filter(name -> name.matches("([^,]*\\.)?numRecords(In|Out)"))
                      .limit(MOST_METRICS)
                      .map(name -> URLEncoder.encode(name, StandardCharsets.UTF_8))
                      .collect(Collectors.joining(","));
              return names.isEmpty()
                  ? CompletableFuture.completedFuture(false)
                  : get.apply(metrics + "?agg=max&get=" + names)
                      .thenApply(
                          counts ->
                              elements(counts).anyMatch(count -> count.path("max").asDouble() > 0));
            });
  }

  private static Stream<String> texts(JsonNode list, String field) {
    return elements(list).map(element -> element.path(field).asText());
  }

  private static Stream<JsonNode> elements(JsonNode list) {
    return StreamSupport.stream(list.spliterator(), false);
  }
}
