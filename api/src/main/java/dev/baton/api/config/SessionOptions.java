package dev.baton.api.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a session job's options combine with those of its cluster. */
public final class SessionOptions {
  private static final List<String> CLUSTER_PREFIXES =
      List.of(
          "akka.",
          "blob.",
          "cluster.",
          "completed-application-store.",
          "containerized.",
          "env.",
          "external-resource",
          "heartbeat.",
          "high-availability.",
          "jobmanager.",
          "jobstore.",
          "kubernetes.",
          "metrics.reporter",
          "pekko.",
          "resourcemanager.",
          "rest.",
          "scheduler-mode",
          "security.",
          "slotmanager.",
          "taskmanager.",
          "web.");

  private SessionOptions() {}

  /** Whether only the JobManager or the TaskManagers read an option, when they start. */
  public static boolean configuresCluster(String key) {
    String name = Spellings.newest(key);
    return !name.startsWith(OptionKeys.OPERATOR_PREFIX)
        && CLUSTER_PREFIXES.stream().anyMatch(name::startsWith);
  }

  /**
   * Lays the job's options over the session's, as one flat tree. The job cannot change those that
   * configure the cluster.
   */
  public static JsonNode laidOver(@Nullable JsonNode session, @Nullable JsonNode job) {
    ObjectNode tree = JsonNodeFactory.instance.objectNode();
    FlinkOptions.of(session).asMap().forEach(tree::put);
    FlinkOptions.of(job)
        .asMap()
        .forEach(
            (key, value) -> {
              if (!configuresCluster(key)) {
                tree.put(key, value);
              }
            });
    return tree;
  }
}
