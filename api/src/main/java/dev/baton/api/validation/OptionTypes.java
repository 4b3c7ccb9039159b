package dev.baton.api.validation;

import dev.baton.api.config.Durations;
import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.OptionCatalog;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.PodOptions;
import dev.baton.api.config.RestService;
import dev.baton.api.config.Schedule;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks that an option's value can be read as its type. */
final class OptionTypes {
  static final String DURATION_ADVICE =
      "is not a duration; use a whole number and a unit (ms, s, min, h or d), such as 90 s";

  /**
   * The Apache operator's options that Baton obeys, beside those in {@link KubernetesOptionRules}.
   */
  static final Map<String, String> OBEYED =
      Map.ofEntries(
          Map.entry(OptionKeys.ROLLBACK, "boolean"),
          Map.entry(OptionKeys.READINESS_TIMEOUT, "duration"),
          Map.entry(OptionKeys.SAVEPOINT_ON_DELETION, "boolean"),
          Map.entry(OptionKeys.RESTART_FAILED, "boolean"),
          Map.entry(OptionKeys.SAVEPOINT_FORMAT, "CANONICAL|NATIVE"),
          Map.entry(OptionKeys.MERGE_BY_NAME, "boolean"),
          Map.entry(OptionKeys.HEALTH_CHECK, "boolean"),
          Map.entry(OptionKeys.RESTARTS_THRESHOLD, "int"),
          Map.entry(OptionKeys.RESTARTS_WINDOW, "duration"),
          Map.entry(OptionKeys.CHECKPOINT_PROGRESS, "boolean"),
          Map.entry(OptionKeys.CHECKPOINT_PROGRESS_WINDOW, "duration"),
          Map.entry(OptionKeys.JOB_MANAGER_RECOVERY, "boolean"),
          Map.entry(OptionKeys.STARTUP_PROBE, "boolean"),
          Map.entry(OptionKeys.SHUTDOWN_TTL, "duration"),
          Map.entry(OptionKeys.LAST_STATE_FALLBACK, "boolean"),
          Map.entry(OptionKeys.MAX_CHECKPOINT_AGE, "duration"),
          Map.entry(OptionKeys.IN_PLACE_SCALING, "boolean"),
          Map.entry(OptionKeys.DRAIN_ON_DELETION, "boolean"),
          Map.entry(OptionKeys.BLOCK_ON_SESSION_JOBS, "boolean"),
          Map.entry(OptionKeys.BLOCK_ON_UNMANAGED_JOBS, "boolean"),
          Map.entry(OptionKeys.SAVEPOINT_SCHEDULE, "schedule"),
          Map.entry(OptionKeys.CHECKPOINT_SCHEDULE, "schedule"),
          Map.entry(OptionKeys.HISTORY_COUNT, "int"),
          Map.entry(OptionKeys.HISTORY_AGE, "duration"),
          Map.entry(OptionKeys.HISTORY_CLEANUP, "boolean"),
          Map.entry(OptionKeys.DISPOSE_ON_DELETE, "boolean"),
          Map.entry(OptionKeys.CHECKPOINT_TYPE, "FULL|INCREMENTAL"),
          Map.entry(OptionKeys.SAVEPOINT_GRACE, "duration"),
          Map.entry(OptionKeys.CHECKPOINT_GRACE, "duration"),
          Map.entry(OptionKeys.IGNORE_PENDING_SAVEPOINT, "boolean"),
          Map.entry(OptionKeys.SCHEDULER_MODE, "reactive"),
          Map.entry(PodOptions.PULL_POLICY, "text"),
          Map.entry(PodOptions.HOST_NETWORK, "boolean"),
          Map.entry(RestService.TYPE, "ClusterIP|NodePort|LoadBalancer|Headless_ClusterIP"));

  private OptionTypes() {}

  /** What is wrong with the value of an option in effect, and the fix. */
  static Optional<String> problem(ResolvedSpec resolved, String key) {
    FlinkOptions options = resolved.options;
    String value = options.get(key).orElseThrow();
    String type =
        OptionCatalog.find(key)
            .map(OptionCatalog.Entry::type)
            .orElse(OBEYED.getOrDefault(key, "text"));
    return switch (type) {
      case "text" -> Optional.empty();
      case "boolean" -> unless(options.flag(key).isPresent(), "use true or false");
      case "int" ->
          unless(
              options.integer(key).isPresent(), "use a whole number, at most " + Integer.MAX_VALUE);
      case "long" -> unless(options.longInteger(key).isPresent(), "use a whole number");
      case "number" -> unless(options.decimal(key).isPresent(), "use a number, such as 0.5");
      case "size" ->
          unless(
              options.size(key).isPresent(),
              "is not a memory size; use a whole number and a unit (kb, mb or gb), such as 512mb");
      case "duration" ->
          unless(
              (readsIso(resolved, key) ? Durations.parse(value) : Durations.parseWithUnit(value))
                  .isPresent(),
              DURATION_ADVICE);
      case "schedule" ->
          unless(
              Schedule.parse(value).isPresent(),
              "is neither a duration, such as 6 h, nor a Quartz cron expression, which starts with the seconds, such as \"0 0 3 * * ?\"");
      default ->
          unless(
              Stream.of(type.split("\\|", -1)).anyMatch(value::equalsIgnoreCase),
              "use one of " + type.replace("|", ", "));
    };
  }

  private static boolean readsIso(ResolvedSpec resolved, String key) {
    return OBEYED.containsKey(key)
        || resolved.flinkVersion().map(version -> version.major() > 1).orElse(true);
  }

  private static Optional<String> unless(boolean valid, String advice) {
    return valid ? Optional.empty() : Optional.of(advice);
  }
}
