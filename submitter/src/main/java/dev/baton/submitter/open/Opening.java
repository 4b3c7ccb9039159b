package dev.baton.submitter.open;

import dev.baton.submitter.report.Causes;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.jspecify.annotations.Nullable;

/** One operator that is to be opened, as the submitter and the task that opens it share it. */
final class Opening {
  final StreamConfig config;
  final OperatorSubtaskState state;
  final int maxParallelism;

  /** The first outcome counts. */
  final CompletableFuture<Outcome> outcome = new CompletableFuture<>();

  private volatile @Nullable Thread thread;

  Opening(StreamConfig config, OperatorSubtaskState state, int maxParallelism) {
    this.config = config;
    this.state = state;
    this.maxParallelism = maxParallelism;
  }

  void beginOnThisThread() {
    thread = Thread.currentThread();
  }

  void timeOut(Duration limit) {
    Thread task = thread;
    outcome.complete(
        Outcome.failed(
            task == null
                ? "was not tried, since Flink did not start its task within "
                    + limit.toMillis() / 1000
                    + " s"
                : "has not opened within "
                    + limit.toMillis() / 1000
                    + " s"
                    + Causes.userFrames(task.getStackTrace())));
  }
}
