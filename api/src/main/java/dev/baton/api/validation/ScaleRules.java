package dev.baton.api.validation;

import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.Role;
import dev.baton.api.config.Scale;
import java.util.List;
import java.util.Optional;

/** Checks parallelism, slots and replicas. */
final class ScaleRules {
  private ScaleRules() {}

  static void check(ResolvedSpec resolved, FindingCollector findings) {
    boolean counted = true;
    for (String key :
        List.of(OptionKeys.SLOTS, OptionKeys.PARALLELISM, OptionKeys.MAX_PARALLELISM)) {
      int count = resolved.options.integer(key).orElse(1);
      if (!inRange(count) && !(count == -1 && key.equals(OptionKeys.MAX_PARALLELISM))) {
        findings.error(
            resolved.pathOf(key), count, "use a number from 1 to " + Scale.MAX_PARALLELISM);
        counted = false;
      }
    }
    Integer replicas = Role.TASK_MANAGER.replicas(resolved.spec).orElse(null);
    Integer asked = resolved.spec.job() == null ? null : resolved.spec.job().parallelism();
    if (replicas != null && !inRange(replicas)) {
      findings.error(
          "spec.taskManager.replicas",
          replicas,
          "use a number from 1 to "
              + Scale.MAX_PARALLELISM
              + "; to stop the job, set spec.job.state to suspended");
    } else if (asked != null && !inRange(asked) && !(asked == 0 && replicas != null)) {
      findings.error(
          "spec.job.parallelism", asked, "use a number from 1 to " + Scale.MAX_PARALLELISM);
    } else if (counted
        && (resolved.options.get(OptionKeys.SLOTS).isEmpty()
            || resolved.options.integer(OptionKeys.SLOTS).isPresent())) {
      Scale scale = Scale.of(resolved.spec, resolved.options);
      if (replicas != null) {
        fixedSlots(resolved, scale, asked == null ? 0 : asked, findings);
      }
      maximum(
          resolved,
          scale,
          replicas != null
              ? "spec.taskManager.replicas"
              : asked != null ? "spec.job.parallelism" : resolved.pathOf(OptionKeys.PARALLELISM),
          replicas != null ? replicas : scale.parallelism(),
          findings);
    }
  }

  private static void fixedSlots(
      ResolvedSpec resolved, Scale scale, int asked, FindingCollector findings) {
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
      findings.warn(
          "spec.job.parallelism",
          asked,
          (asked > scale.parallelism() ? "too few slots, so it " : "")
              + "is ignored, because the parallelism is "
              + slots
              + "; remove one of the two fields");
    }
    if (Scale.widestOverride(resolved.options) > scale.parallelism()) {
      findings.error(
          resolved.pathOf(OptionKeys.PARALLELISM_OVERRIDES),
          Scale.widestOverride(resolved.options),
          tooFew);
    }
  }

  private static void maximum(
      ResolvedSpec resolved, Scale scale, String path, int value, FindingCollector findings) {
    Optional<Integer> configured =
        resolved.options.integer(OptionKeys.MAX_PARALLELISM).filter(max -> max > 0);
    int max = configured.orElse(Scale.MAX_PARALLELISM);
    String advice =
        configured.isPresent()
            ? "above %s (%d); lower it, or raise the maximum, which existing state does not survive"
                .formatted(OptionKeys.MAX_PARALLELISM, max)
            : "above Flink's maximum of " + max + "; lower it";
    if (scale.parallelism() > max) {
      findings.error(path, value, "gives a parallelism of " + scale.parallelism() + ", " + advice);
    }
    if (Scale.widestOverride(resolved.options) > max) {
      findings.error(
          resolved.pathOf(OptionKeys.PARALLELISM_OVERRIDES),
          Scale.widestOverride(resolved.options),
          "is " + advice);
    }
  }

  private static boolean inRange(int count) {
    return count >= 1 && count <= Scale.MAX_PARALLELISM;
  }
}
