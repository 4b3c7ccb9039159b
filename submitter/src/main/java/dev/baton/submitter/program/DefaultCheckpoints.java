package dev.baton.submitter.program;

import java.time.Duration;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.jspecify.annotations.Nullable;

/**
 * Makes a job that keeps its state take checkpoints, wherever it has a directory for them. If it
 * names none for checkpoints, they go to its savepoint directory. A job that was stateless gets
 * them only with its next start.
 */
public final class DefaultCheckpoints {
  private static final String INTERVAL = "execution.checkpointing.interval";
  private static final Duration DEFAULT_INTERVAL = Duration.ofMinutes(5);

  private DefaultCheckpoints() {}

  /**
   * This is called before main() runs, so that sources and sinks are built knowing that there are
   * checkpoints.
   */
  static void addTo(Configuration options) {
    String savepoints = options.get(CheckpointingOptions.SAVEPOINT_DIRECTORY);
    if (savepoints != null && !options.contains(CheckpointingOptions.CHECKPOINTS_DIRECTORY)) {
      options.set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, savepoints);
    }
    if (options.contains(CheckpointingOptions.CHECKPOINTS_DIRECTORY)
        && !options.containsKey(INTERVAL)) {
      options.setString(INTERVAL, DEFAULT_INTERVAL.toMillis() + " ms");
    }
  }

  /**
   * This is called after main(), for a directory that only main() has named, and for an interval
   * that turns checkpoints off.
   */
  public static void addTo(StreamGraph graph, Configuration options) {
    boolean directory =
        options.contains(CheckpointingOptions.CHECKPOINTS_DIRECTORY)
            || get(graph, "getCheckpointStorage") != null;
    if (directory
        && graph.getJobType() == JobType.STREAMING
        && !graph.getCheckpointConfig().isCheckpointingEnabled()) {
      graph.getCheckpointConfig().setCheckpointInterval(DEFAULT_INTERVAL.toMillis());
      Object job = get(graph, "getJobConfiguration");
      if (job != null) {
        ((Configuration) job).setString(INTERVAL, DEFAULT_INTERVAL.toMillis() + " ms");
      }
    }
  }

  /** Each of these getters is missing from some version of Flink. */
  private static @Nullable Object get(StreamGraph graph, String getter) {
    try {
      return StreamGraph.class.getMethod(getter).invoke(graph);
    } catch (ReflectiveOperationException absent) {
      return null;
    }
  }
}
