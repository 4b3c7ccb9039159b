package dev.baton.api.config;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The options under {@code job.autoscaler.} that Baton obeys. */
public enum AutoscalerOption {
  ENABLED("enabled"),
  SCALING_ENABLED("scaling.enabled"),
  EXCLUDED_PERIODS("excluded.periods"),
  EXCLUDED_VERTICES("vertex.exclude.ids"),
  SCHEDULE("schedule.min-slots"),
  STABILIZATION("stabilization.interval"),
  METRICS_WINDOW("metrics.window"),
  SCALE_DOWN_INTERVAL("scale-down.interval", "scale-up.grace-period"),
  TARGET("utilization.target", "target.utilization"),
  BOUNDARY("target.utilization.boundary"),
  MIN("utilization.min"),
  MAX("utilization.max"),
  BUSY_TIME("metrics.busy-time.aggregator"),
  MIN_PARALLELISM("vertex.min-parallelism"),
  MAX_PARALLELISM("vertex.max-parallelism"),
  DOWN_FACTOR("scale-down.max-factor"),
  UP_FACTOR("scale-up.max-factor"),
  CPU_QUOTA("quota.cpu"),
  MEMORY_QUOTA("quota.memory"),
  CATCH_UP("catch-up.duration"),
  LAG_THRESHOLD("backlog-processing.lag-threshold"),
  RESTART_TIME("restart.time"),
  CHECKS_STEPS("scaling.effectiveness.detection.enabled"),
  LEAST_GAIN("scaling.effectiveness.threshold");

  @SuppressWarnings("ImmutableEnumChecker") // The list cannot be changed.
  private final List<String> keys;

  AutoscalerOption(String... names) {
    keys =
        Stream.of(names)
            .flatMap(
                name ->
                    Stream.of(
                        "job.autoscaler." + name, "kubernetes.operator.job.autoscaler." + name))
            .toList();
  }

  /** What follows the autoscaler's prefix in a key; empty for any other option. */
  public static Optional<String> nameIn(String key) {
    return Stream.of("job.autoscaler.", "kubernetes.operator.job.autoscaler.")
        .filter(key::startsWith)
        .findFirst()
        .map(prefix -> key.substring(prefix.length()));
  }

  public static Optional<AutoscalerOption> find(String key) {
    return Stream.of(values()).filter(option -> option.keys.contains(key)).findFirst();
  }

  public String key() {
    return keys.get(0);
  }

  /** The spelling that counts among those that the options have, or else the usual one. */
  public String keyIn(FlinkOptions options) {
    Map<String, String> given = options.asMap();
    return keys.stream().filter(given::containsKey).findFirst().orElse(key());
  }
}
