package dev.baton.api.validation;

import dev.baton.api.config.Durations;
import dev.baton.api.spec.JobSpec;
import dev.baton.api.spec.JobState;
import dev.baton.api.spec.Promotion;
import java.util.Objects;

/** Checks the fields that say how a new version is checked, let through and watched. */
final class RolloutRules {
  private RolloutRules() {}

  static void check(JobSpec job, FindingCollector findings) {
    if (job.watchPeriod() != null && Durations.parse(job.watchPeriod()).isEmpty()) {
      findings.error("spec.job.watchPeriod", job.watchPeriod(), OptionTypes.DURATION_ADVICE);
    }
    String promoted = Objects.requireNonNullElse(job.promotedRevision(), "").strip();
    if (!promoted.isEmpty() && !promoted.matches("[0-9a-f]{10}")) {
      findings.error(
          "spec.job.promotedRevision",
          promoted,
          "is not the id of a revision; take the one that kubectl baton status shows, in quotes");
    } else if (!promoted.isEmpty() && job.promotion() != Promotion.MANUAL) {
      findings.warn(
          "spec.job.promotedRevision",
          promoted,
          "has no effect unless spec.job.promotion is Manual; set that, or remove it");
    }
    if (job.checkAgainst() != null
        && !job.checkAgainst().isBlank()
        && job.state() != JobState.SUSPENDED) {
      findings.error(
          "spec.job.checkAgainst",
          job.checkAgainst(),
          "is only for a resource whose job never runs; set spec.job.state to suspended, or use kubectl baton check");
    }
    if (Boolean.TRUE.equals(job.checkOpensOperators())
        && Objects.requireNonNullElse(job.checkAgainst(), "").isBlank()) {
      findings.warn(
          "spec.job.checkOpensOperators",
          "true",
          "has no effect without spec.job.checkAgainst; remove it, and use kubectl baton check --open-operators");
    }
  }
}
