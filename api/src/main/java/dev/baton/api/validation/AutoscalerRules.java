package dev.baton.api.validation;

import dev.baton.api.config.AutoscalerOption;
import dev.baton.api.config.AutoscalerPolicy;
import dev.baton.api.config.Cpus;
import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.Role;
import dev.baton.api.config.Scale;
import dev.baton.api.config.Sizes;
import dev.baton.api.config.TimePeriod;
import dev.baton.api.spec.JobSpec;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks the options under {@code job.autoscaler.}. */
final class AutoscalerRules {
  private static final String PERIOD_ADVICE =
      "a period is a range of the day in UTC, such as 9:30-11:00, a Quartz cron expression, such as \"* * 9-11 ? * MON-FRI\", or both joined by &&";

  private AutoscalerRules() {}

  static void check(ResolvedSpec resolved, FindingCollector findings) {
    FlinkOptions options = resolved.options;
    for (AutoscalerOption option : AutoscalerOption.values()) {
      String key = option.keyIn(options);
      options
          .get(key)
          .ifPresent(
              value ->
                  problem(options, option)
                      .ifPresent(
                          advice -> findings.refuseIfNew(resolved.pathOf(key), value, advice)));
    }
    JobSpec job = resolved.spec.job();
    String enabled = AutoscalerOption.ENABLED.keyIn(options);
    if (!options.flag(enabled).orElse(false)) {
      if (job != null && job.autoscalerResetNonce() != null) {
        findings.warn(
            "spec.job.autoscalerResetNonce",
            job.autoscalerResetNonce(),
            "has no effect unless job.autoscaler.enabled is true; set that, or remove it");
      }
    } else if (job != null && Role.TASK_MANAGER.replicas(resolved.spec).isPresent()) {
      findings.warn(
          resolved.pathOf(enabled),
          "true",
          "only advises, because spec.taskManager.replicas fixes the job's size; set spec.job.parallelism in its place");
    }
  }

  /**
   * What Baton does in place of an option of the Apache operator's autoscaler that it does not
   * read.
   */
  static String insteadOf(String key) {
    Set<String> known =
        Stream.of(AutoscalerOption.values()).map(AutoscalerOption::key).collect(Collectors.toSet());
    String name = AutoscalerOption.nameIn(key).orElseThrow();
    Optional<String> meant = Misspellings.among(known, "job.autoscaler." + name);
    if (meant.isPresent()) {
      return "is not a known option; did you mean " + meant.get() + "?";
    }
    String instead;
    if (name.startsWith("memory.")) {
      instead =
          "Baton changes the number of TaskManagers, and leaves their memory as the spec has it";
    } else if (name.startsWith("restart.time-tracking.")) {
      instead =
          "Baton always measures what a rescale costs, unless job.autoscaler.restart.time is set";
    } else if (name.startsWith("observed-")) {
      instead =
          "Baton measures each vertex's cost per record from its busy time, and undoes a step that brings no gain";
    } else if (name.startsWith("scaling.parallelism-alignment.")
        || name.startsWith("scaling.key-group.")) {
      instead =
          "Baton always sizes a vertex for the subtask with the most key groups or partitions";
    } else if (name.startsWith("history.") || name.equals("scaling.event.interval")) {
      instead = "Baton keeps its decisions in status.autoscaling, and sends one event for each";
    } else {
      instead = "Baton's autoscaler has no such setting and no plug-ins";
    }
    return "has no effect, because " + instead + "; remove it";
  }

  private static Optional<String> problem(FlinkOptions options, AutoscalerOption option) {
    String key = option.keyIn(options);
    String value = options.get(key).orElseThrow();
    double number = options.decimal(key).orElse(Double.NaN);
    double target = options.decimal(AutoscalerOption.TARGET.keyIn(options)).orElse(0.7);
    int least = options.integer(AutoscalerOption.MIN_PARALLELISM.keyIn(options)).orElse(1);
    return switch (option) {
      case ENABLED, SCALING_ENABLED, CHECKS_STEPS ->
          unless(options.flag(key).isPresent(), "use true or false");
      case STABILIZATION,
          METRICS_WINDOW,
          SCALE_DOWN_INTERVAL,
          CATCH_UP,
          LAG_THRESHOLD,
          RESTART_TIME ->
          unless(options.duration(key).isPresent(), OptionTypes.DURATION_ADVICE);
      case TARGET ->
          unless(number >= 0.05 && number <= 1, "use a share from 0.05 to 1, such as 0.7");
      case BOUNDARY, DOWN_FACTOR, LEAST_GAIN ->
          unless(number >= 0 && number <= 1, "use a share from 0 to 1, such as 0.3");
      case MIN ->
          unless(
              number >= 0 && number <= target,
              "use a share from 0 to the target utilization, " + target);
      case MAX ->
          unless(
              number >= target && number <= 1,
              "use a share from the target utilization, " + target + ", to 1");
      case UP_FACTOR ->
          unless(
              number >= 0,
              "use a number that is not negative; 1 lets a step double the parallelism");
      case BUSY_TIME ->
          unless(
              value.matches("(?i)max|avg"),
              "use MAX or AVG; sizing by the least busy subtask would overload the others");
      case MIN_PARALLELISM ->
          unless(
              options.integer(key).isPresent() && least >= 1 && least <= Scale.MAX_PARALLELISM,
              "use a whole number from 1 to " + Scale.MAX_PARALLELISM);
      case MAX_PARALLELISM ->
          unless(
              options.integer(key).filter(most -> most >= Math.max(1, least)).isPresent(),
              "use a whole number of at least " + Math.max(1, least));
      case CPU_QUOTA ->
          unless(
              Cpus.parse(value).filter(cores -> cores.signum() > 0).isPresent(),
              "use the cores of all TaskManagers together, such as 16");
      case MEMORY_QUOTA ->
          unless(
              Sizes.parse(value).orElse(0) > 0,
              "use the memory of all TaskManagers together, such as 64gb");
      case EXCLUDED_VERTICES ->
          each(
              options,
              option,
              id -> id.matches("\\p{XDigit}{32}"),
              "list ids of 32 hexadecimal digits, as kubectl baton status -o json shows them");
      case EXCLUDED_PERIODS ->
          each(options, option, period -> TimePeriod.parse(period).isPresent(), PERIOD_ADVICE);
      case SCHEDULE ->
          each(
              options,
              option,
              floor -> AutoscalerPolicy.Floor.parse(floor).isPresent(),
              "list entries of the form PERIOD=SLOTS, such as 8:00-18:00=12; " + PERIOD_ADVICE);
    };
  }

  private static Optional<String> each(
      FlinkOptions options, AutoscalerOption option, Predicate<String> valid, String advice) {
    return unless(
        AutoscalerPolicy.items(options, option).stream().allMatch(valid),
        advice + ", and separate several by semicolons");
  }

  private static Optional<String> unless(boolean valid, String advice) {
    return valid ? Optional.empty() : Optional.of(advice);
  }
}
