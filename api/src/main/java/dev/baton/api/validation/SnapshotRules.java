package dev.baton.api.validation;

import dev.baton.api.config.Durations;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.Policy;
import dev.baton.api.config.SnapshotPolicy;
import dev.baton.api.spec.JobSpec;
import java.time.Duration;
import java.time.Instant;

/** What a job's spec says about taking, keeping and restoring snapshots. */
final class SnapshotRules {
  private SnapshotRules() {}

  /** The rules that need no option, and so hold for a session job by itself. */
  static void checkFields(JobSpec job, FindingCollector report) {
    String name = job.initialSnapshotName();
    if (name != null && !name.isBlank()) {
      if (!Names.isDnsSubdomain(name)) {
        report.error(
            "spec.job.initialSnapshotName",
            name,
            "is not the name of a FlinkStateSnapshot; for a path, use spec.job.initialSavepointPath");
      } else if (job.initialSavepointPath() != null && !job.initialSavepointPath().isBlank()) {
        report.error(
            "spec.job.initialSnapshotName",
            name,
            "stands in for spec.job.initialSavepointPath; keep only one of them");
      }
    }
    if (job.maxStateAge() != null
        && Durations.parse(job.maxStateAge()).filter(age -> !age.isZero()).isEmpty()) {
      report.error(
          "spec.job.maxStateAge",
          job.maxStateAge(),
          "is not a duration above zero; use a whole number and a unit (s, min, h or d), such as 6 h");
    }
  }

  static void check(ResolvedSpec subject, FindingCollector report) {
    SnapshotPolicy policy = subject.policy.snapshots();
    policy
        .history()
        .maxCount()
        .filter(count -> count < 1)
        .ifPresent(
            count ->
                report.error(
                    subject.pathOf(OptionKeys.HISTORY_COUNT),
                    count,
                    "keep at least 1 snapshot; to delete no savepoint, remove the option"));
    if (subject.spec.job() == null) {
      return;
    }
    series(
        subject,
        policy.savepoints(),
        "savepoint",
        OptionKeys.SAVEPOINT_SCHEDULE,
        OptionKeys.SAVEPOINT_DIRECTORY,
        report);
    series(
        subject,
        policy.checkpoints(),
        "checkpoint",
        OptionKeys.CHECKPOINT_SCHEDULE,
        OptionKeys.CHECKPOINT_DIRECTORY,
        report);
    if (subject.policy.restoring().resume() == Policy.Resume.ALWAYS
        && subject.options.get(OptionKeys.CHECKPOINT_DIRECTORY).isEmpty()) {
      report.error(
          "spec.job.resumeFromStorage",
          "true",
          StateRules.needs("checkpoint", OptionKeys.CHECKPOINT_DIRECTORY));
    }
    Duration interval =
        subject.options.duration(OptionKeys.CHECKPOINT_INTERVAL).orElse(Duration.ZERO);
    if (subject
        .policy
        .restoring()
        .maxStateAge()
        .filter(age -> !age.isZero() && age.compareTo(interval) <= 0)
        .isPresent()) {
      report.warn(
          "spec.job.maxStateAge",
          subject.spec.job().maxStateAge(),
          "is no longer than "
              + OptionKeys.CHECKPOINT_INTERVAL
              + ", so an ordinary recovery can stall; raise it");
    }
  }

  /** Only warnings: main() may set the directory, and the job itself runs either way. */
  private static void series(
      ResolvedSpec subject,
      SnapshotPolicy.Series series,
      String kind,
      String scheduleKey,
      String directoryKey,
      FindingCollector report) {
    if (subject
        .options
        .get(directoryKey)
        .or(() -> subject.options.get(OptionKeys.CHECKPOINT_DIRECTORY))
        .isPresent()) {
      return;
    }
    if (series.nonce() != null) {
      report.warn(
          "spec.job." + kind + "TriggerNonce",
          series.nonce(),
          StateRules.needs(kind, directoryKey));
    }
    series
        .schedule()
        .filter(schedule -> schedule.after(Instant.EPOCH).isPresent())
        .ifPresent(
            schedule ->
                report.warn(
                    subject.pathOf(scheduleKey), schedule, StateRules.needs(kind, directoryKey)));
  }
}
