package dev.baton.api.validation;

import dev.baton.api.config.Durations;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.Policy;
import dev.baton.api.config.SnapshotPolicy;
import dev.baton.api.spec.JobSpec;
import java.time.Duration;
import java.time.Instant;

/** Checks what a job's spec says about taking, keeping and restoring snapshots. */
final class SnapshotRules {
  private SnapshotRules() {}

  /** The rules that need no option, and so hold for a session job by itself. */
  static void checkFields(JobSpec job, FindingCollector findings) {
    String name = job.initialSnapshotName();
    if (name != null && !name.isBlank()) {
      if (!KubernetesNames.isDnsSubdomain(name)) {
        findings.error(
            "spec.job.initialSnapshotName",
            name,
            "is not the name of a FlinkStateSnapshot; for a path, use spec.job.initialSavepointPath");
      } else if (job.initialSavepointPath() != null && !job.initialSavepointPath().isBlank()) {
        findings.error(
            "spec.job.initialSnapshotName",
            name,
            "stands in for spec.job.initialSavepointPath; keep only one of them");
      }
    }
    if (job.maxStateAge() != null
        && Durations.parse(job.maxStateAge()).filter(age -> !age.isZero()).isEmpty()) {
      findings.error(
          "spec.job.maxStateAge",
          job.maxStateAge(),
          "is not a duration above zero; use a whole number and a unit (s, min, h or d), such as 6 h");
    }
  }

  static void check(ResolvedSpec resolved, FindingCollector findings) {
    SnapshotPolicy policy = resolved.policy.snapshots();
    policy
        .history()
        .maxCount()
        .filter(count -> count < 1)
        .ifPresent(
            count ->
                findings.error(
                    resolved.pathOf(OptionKeys.HISTORY_COUNT),
                    count,
                    "keep at least 1 snapshot; to delete no savepoint, remove the option"));
    if (resolved.spec.job() == null) {
      return;
    }
    series(
        resolved,
        policy.savepoints(),
        "savepoint",
        OptionKeys.SAVEPOINT_SCHEDULE,
        OptionKeys.SAVEPOINT_DIRECTORY,
        findings);
    series(
        resolved,
        policy.checkpoints(),
        "checkpoint",
        OptionKeys.CHECKPOINT_SCHEDULE,
        OptionKeys.CHECKPOINT_DIRECTORY,
        findings);
    if (resolved.policy.restoring().resume() == Policy.Resume.ALWAYS
        && resolved.options.get(OptionKeys.CHECKPOINT_DIRECTORY).isEmpty()) {
      findings.error(
          "spec.job.resumeFromStorage",
          "true",
          StateRules.needs("checkpoint", OptionKeys.CHECKPOINT_DIRECTORY));
    }
    Duration interval =
        resolved.options.duration(OptionKeys.CHECKPOINT_INTERVAL).orElse(Duration.ZERO);
    if (resolved
        .policy
        .restoring()
        .maxStateAge()
        .filter(age -> !age.isZero() && age.compareTo(interval) <= 0)
        .isPresent()) {
      findings.warn(
          "spec.job.maxStateAge",
          resolved.spec.job().maxStateAge(),
          "is no longer than "
              + OptionKeys.CHECKPOINT_INTERVAL
              + ", so an ordinary recovery can stall; raise it");
    }
  }

  /**
   * Gives only warnings, because main() may set the directory, and the job itself runs either way.
   */
  private static void series(
      ResolvedSpec resolved,
      SnapshotPolicy.Series series,
      String kind,
      String scheduleKey,
      String directoryKey,
      FindingCollector findings) {
    if (resolved
        .options
        .get(directoryKey)
        .or(() -> resolved.options.get(OptionKeys.CHECKPOINT_DIRECTORY))
        .isPresent()) {
      return;
    }
    if (series.nonce() != null) {
      findings.warn(
          "spec.job." + kind + "TriggerNonce",
          series.nonce(),
          StateRules.needs(kind, directoryKey));
    }
    series
        .schedule()
        .filter(schedule -> schedule.after(Instant.EPOCH).isPresent())
        .ifPresent(
            schedule ->
                findings.warn(
                    resolved.pathOf(scheduleKey), schedule, StateRules.needs(kind, directoryKey)));
  }
}
