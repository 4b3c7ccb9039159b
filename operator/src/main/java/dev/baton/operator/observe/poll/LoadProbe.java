package dev.baton.operator.observe.poll;

import dev.baton.api.status.Autoscaling;
import dev.baton.operator.autoscale.Autoscaler;
import dev.baton.operator.autoscale.Limits;
import dev.baton.operator.autoscale.LoadHistory;
import dev.baton.operator.observe.workload.Redaction;
import dev.baton.operator.remote.Endpoint;
import dev.baton.operator.remote.FlinkQueries;
import dev.baton.operator.remote.JobLayout;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One sample of an autoscaled job. It wakes the resource only if the autoscaler would now decide
 * something else.
 */
final class LoadProbe {
  /**
   * A request for any metric makes the JobManager fetch all of them from the TaskManagers, which
   * takes about this long.
   */
  private static final Duration FETCH = Duration.ofMillis(500);

  private static final Duration BETWEEN = LoadHistory.SAMPLE_INTERVAL.minus(FETCH);

  static final PollInterval INTERVAL = new PollInterval(Instant.EPOCH, BETWEEN, BETWEEN);

  /** Sources gain partitions, and Kafka's reports a backlog only after its first record. */
  private static final Duration LAYOUT_LASTS = Duration.ofMinutes(1);

  private final PollContext polling;

  /**
   * @param endpoint null while no JobManager runs
   */
  record Question(
      @Nullable Endpoint endpoint,
      String jobId,
      Redaction redaction,
      Autoscaling state,
      Limits limits) {}

  /**
   * @param layout null if it has to be read again
   * @param decides whether the autoscaler has something to change in status
   */
  record Answer(
      LoadHistory history, @Nullable JobLayout layout, Instant layoutReadAt, boolean decides) {}

  LoadProbe(PollContext polling) {
    this.polling = polling;
  }

  static boolean same(Answer before, Answer after) {
    return !after.decides();
  }

  CompletableFuture<Answer> ask(Question question, @Nullable Answer previous) {
    Instant now = polling.clock().instant();
    LoadHistory history = previous == null ? LoadHistory.empty(now) : previous.history();
    Endpoint endpoint = question.endpoint();
    if (endpoint == null) {
      return CompletableFuture.completedFuture(answer(question, history, null, now));
    }
    JobLayout known =
        previous != null && now.isBefore(previous.layoutReadAt().plus(LAYOUT_LASTS))
            ? previous.layout()
            : null;
    Instant readAt = previous != null && known != null ? previous.layoutReadAt() : now;
    FlinkQueries flink = polling.flink();
    return flink
        .restarts(endpoint, question.jobId())
        .thenCompose(asked -> after(FETCH))
        .thenCompose(
            fetched ->
                known != null
                    ? CompletableFuture.completedFuture(known)
                    : flink.layout(
                        endpoint,
                        question.jobId(),
                        vertex ->
                            vertex.withName(
                                question.redaction().name(vertex.name()).orElse(vertex.id()))))
        .thenCompose(
            layout ->
                flink
                    .sample(endpoint, question.jobId(), layout)
                    .thenApply(
                        sample ->
                            sample
                                .map(
                                    complete ->
                                        history.with(
                                            layout.topology(),
                                            complete,
                                            question.limits().policy()))
                                // Tasks that have just started may not have registered all their
                                // metrics yet.
                                .map(
                                    longer ->
                                        answer(
                                            question,
                                            longer,
                                            longer.samples().size() > 2 ? layout : null,
                                            readAt))
                                .orElseGet(() -> answer(question, history, null, now))))
        .exceptionally(failure -> answer(question, history, null, now));
  }

  private Answer answer(
      Question question, LoadHistory history, @Nullable JobLayout layout, Instant layoutReadAt) {
    Autoscaling next =
        Autoscaler.decide(question.state(), history, question.limits(), polling.clock().instant())
            .state();
    return new Answer(history, layout, layoutReadAt, !next.equals(question.state()));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Completing a future cannot fail.
  private CompletableFuture<Void> after(Duration delay) {
    CompletableFuture<Void> passed = new CompletableFuture<>();
    Runnable complete = () -> passed.complete(null);
    polling.timer().schedule(complete, delay.toMillis(), TimeUnit.MILLISECONDS);
    return passed;
  }
}
