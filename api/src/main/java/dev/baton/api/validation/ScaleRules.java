package dev.baton.api.validation;

import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.Role;
import dev.baton.api.config.Scale;
import java.util.List;
import java.util.Optional;

/** Parallelism, slots and replicas. */
final class ScaleRules {
  private ScaleRules() {}

  static void check(ResolvedSpec subject, FindingCollector report) {
    boolean counted = true;
    for (String key :
        List.of(OptionKeys.SLOTS, OptionKeys.PARALLELISM, OptionKeys.MAX_PARALLELISM)) {
      int count = subject.options.integer(key).orElse(1);
      if (!inRange(count) && !(count == -1 && key.equals(OptionKeys.MAX_PARALLELISM))) {
        report.error(subject.pathOf(key), count, "use a number from 1 to " + Scale.MAX_PARALLELISM);
        counted = false;
      }
    }
    Integer replicas = Role.TASK_MANAGER.replicas(subject.spec).orElse(null);
    Integer asked = subject.spec.job() == null ? null : subject.spec.job().parallelism();
    if (replicas != null && !inRange(replicas)) {
      report.error(
          "spec.taskManager.replicas",
          replicas,
          "use a number from 1 to "
              + Scale.MAX_PARALLELISM
              + "; to stop the job, set spec.job.state to suspended");
    } else if (asked != null && !inRange(asked) && !(asked == 0 && replicas != null)) {
      report.error(
          "spec.job.parallelism", asked, "use a number from 1 to " + Scale.MAX_PARALLELISM);
    } else if (counted
        && (subject.options.get(OptionKeys.SLOTS).isEmpty()
            || subject.options.integer(OptionKeys.SLOTS).isPresent())) {
      Scale scale = Scale.of(subject.spec, subject.options);
      if (replicas != null) {
        fixedSlots(subject, scale, asked == null ? 0 : asked, report);
      }
      maximum(
          subject,
          scale,
          replicas != null
              ? "spec.taskManager.replicas"
              : asked != null ? "spec.job.parallelism" : subject.pathOf(OptionKeys.PARALLELISM),
          replicas != null ? replicas : scale.parallelism(),
          report);
    }
  }

  private static void fixedSlots(
      ResolvedSpec subject, Scale scale, int asked, FindingCollector report) {
    String slots =
        "spec.taskManager.replicas (%d) x %s (%d) = %d"
            .formatted(
                scale.taskManagers(),
                OptionKeys.SLOTS,
                scale.slotsPerTaskManager(),
                scale.parallelism());
    String tooFew =
        "too few slots: "
            + slots
            + "; raise either, or remove replicas and Baton starts as many TaskManagers as needed";
    if (asked > 0 && asked != scale.parallelism()) {
      report.warn(
          "spec.job.parallelism",
          asked,
          (asked > scale.parallelism() ? "too few slots, so it " : "")
              + "is ignored, because the parallelism is "
              + slots
              + "; remove one of the two fields");
    }
    if (Scale.widestOverride(subject.options) > scale.parallelism()) {
      report.error(
          subject.pathOf(OptionKeys.PARALLELISM_OVERRIDES),
          Scale.widestOverride(subject.options),
          tooFew);
    }
  }

  private static void maximum(
      ResolvedSpec subject, Scale scale, String path, int value, FindingCollector report) {
    Optional<Integer> configured =
        subject.options.integer(OptionKeys.MAX_PARALLELISM).filter(max -> max > 0);
    int max = configured.orElse(Scale.MAX_PARALLELISM);
    String advice =
        configured.isPresent()
            ? "above %s (%d); lower it, or raise the maximum, which existing state does not survive"
                .formatted(OptionKeys.MAX_PARALLELISM, max)
            : "above Flink's maximum of " + max + "; lower it";
    if (scale.parallelism() > max) {
      report.error(path, value, "gives a parallelism of " + scale.parallelism() + ", " + advice);
    }
    if (Scale.widestOverride(subject.options) > max) {
      report.error(
          subject.pathOf(OptionKeys.PARALLELISM_OVERRIDES),
          Scale.widestOverride(subject.options),
          "is " + advice);
    }
  }

  private static boolean inRange(int count) {
    return count >= 1 && count <= Scale.MAX_PARALLELISM;
  }
}
