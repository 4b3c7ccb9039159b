package dev.baton.operator.observe.poll;

import dev.baton.api.status.SnapshotOperation;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.remote.Endpoint;
import dev.baton.operator.remote.FlinkQueries;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Adds to a poll of a job the facts that only high availability, a rescale, a health check or a
 * watch needs.
 */
final class JobDetailsProbe {

  /** Reading the metrics takes several calls, and a job may be idle for months. */
  private static final Duration RECORDS_INTERVAL = Duration.ofSeconds(20);

  private final FlinkQueries flink;
  private final InstantSource clock;
  private volatile Instant recordsReadAt = Instant.MIN;
  private volatile @Nullable String jobWithRecords;

  JobDetailsProbe(FlinkQueries flink, InstantSource clock) {
    this.flink = flink;
    this.clock = clock;
  }

  /**
   * Which of those facts to read.
   *
   * @param failsOver whether another JobManager would take over the job
   * @param snapshot the snapshot that is being taken on request
   * @param measuresStop whether there is time to ask for the size of a stop's savepoint
   * @param records whether it matters if the job has processed any
   */
  record Wanted(
      boolean failsOver,
      boolean parallelism,
      @Nullable HealthCheck health,
      @Nullable SnapshotOperation snapshot,
      boolean measuresStop,
      boolean records) {
    static final Wanted NOTHING = new Wanted(false, false, null, null, false, false);
  }

  CompletableFuture<JobManagerProbe.Answer> complete(
      Endpoint endpoint,
      Wanted wanted,
      JobManagerProbe.Answer answer,
      JobManagerProbe.@Nullable Answer previous) {
    if (!(answer.view() instanceof FlinkView.KnownJob job) || wanted.equals(Wanted.NOTHING)) {
      return CompletableFuture.completedFuture(answer);
    }
    boolean stopped =
        job.hasEnded()
            || (job.trigger() != null
                && job.trigger().state() == FlinkView.Trigger.State.SUCCEEDED
                && job.trigger().detail().contains("/"));
    if (stopped) {
      return wanted.failsOver()
          ? flink
              .resultStored(endpoint, job.jobId())
              .thenApply(
                  stored ->
                      new JobManagerProbe.Answer(
                          job.withDetails(job.details().withRerunnable(!stored)), answer.readAt()))
          : CompletableFuture.completedFuture(answer);
    }
    HealthCheck health = wanted.health();
    CompletableFuture<Map<String, FlinkView.VertexParallelism>> parallelism =
        wanted.parallelism()
            ? flink.parallelism(endpoint, job.jobId()).exceptionally(failure -> Map.of())
            : CompletableFuture.completedFuture(Map.of());
    CompletableFuture<Optional<Long>> restarts =
        health == null
            ? CompletableFuture.completedFuture(Optional.empty())
            : flink.restarts(endpoint, job.jobId()).exceptionally(failure -> Optional.empty());
    return readRecords(endpoint, wanted, job.jobId())
        .thenCompose(read -> parallelism)
        .thenCombine(
            restarts,
            (vertices, count) -> {
              Instant now = clock.instant();
              Instant checkpointAt = job.details().checkpointAt();
              HealthCheck.Window window =
                  health == null
                      ? null
                      : health.next(
                          previous == null ? null : previous.window(), count.orElse(null), now);
              String healthCheckFailure =
                  health == null || window == null
                      ? null
                      : health.healthCheckFailure(window, count.orElse(null), checkpointAt, now);
              return new JobManagerProbe.Answer(
                  job.withDetails(
                      job.details()
                          .with()
                          .healthCheckFailure(healthCheckFailure)
                          .vertices(vertices)
                          .hasRecords(job.jobId().equals(jobWithRecords))
                          .build()),
                  answer.readAt(),
                  window);
            });
  }

  private CompletableFuture<?> readRecords(Endpoint endpoint, Wanted wanted, String jobId) {
    Instant now = clock.instant();
    if (!wanted.records()
        || jobId.equals(jobWithRecords)
        || now.isBefore(recordsReadAt.plus(RECORDS_INTERVAL))) {
      return CompletableFuture.completedFuture(null);
    }
    recordsReadAt = now;
    return flink
        .hasRecords(endpoint, jobId)
        .exceptionally(failure -> false)
        .thenAccept(seen -> jobWithRecords = seen ? jobId : null);
  }
}
