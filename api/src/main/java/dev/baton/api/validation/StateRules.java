package dev.baton.api.validation;

import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.SharedMounts;
import dev.baton.api.spec.UpgradeMode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where state is kept, and whether it will be there for the next run. */
final class StateRules {
  private static final Pattern DIRECTORY =
      Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*):(?://([^/]*))?(/.*)?");

  private StateRules() {}

  static void check(ResolvedSpec subject, FindingCollector report) {
    UpgradeMode mode = subject.policy.upgradeMode();
    String modeName = mode == UpgradeMode.SAVEPOINT ? "savepoint" : "last-state";
    boolean written = subject.policy.modeWritten() && subject.policy.keepsState();
    if (written && subject.options.get(OptionKeys.CHECKPOINT_DIRECTORY).isEmpty()) {
      report.error(
          "spec.job.upgradeMode", modeName, needs("checkpoint", OptionKeys.CHECKPOINT_DIRECTORY));
    }
    if (subject.options.get(OptionKeys.SAVEPOINT_DIRECTORY).isEmpty()) {
      if (written && mode == UpgradeMode.SAVEPOINT) {
        report.error(
            "spec.job.upgradeMode", modeName, needs("savepoint", OptionKeys.SAVEPOINT_DIRECTORY));
      } else if (subject.policy.savepointOnDeletion()) {
        report.error(
            subject.pathOf(OptionKeys.SAVEPOINT_ON_DELETION),
            "true",
            needs("savepoint", OptionKeys.SAVEPOINT_DIRECTORY));
      }
    }
    for (String key : List.of(OptionKeys.CHECKPOINT_DIRECTORY, OptionKeys.SAVEPOINT_DIRECTORY)) {
      subject
          .options
          .get(key)
          .ifPresent(directory -> directory(subject, subject.pathOf(key), directory, report));
    }
    String initial = subject.policy.initialSavepointPath();
    if (initial != null && !initial.startsWith("/") && !DIRECTORY.matcher(initial).matches()) {
      report.error(
          "spec.job.initialSavepointPath",
          initial,
          "is not the path of a snapshot; write it in full, such as s3://bucket/savepoints/savepoint-1a2b3c-4d5e6f");
    } else if (initial != null) {
      Locations.ofStorage(initial)
          .ifPresent(
              advice -> report.refuseIfNew("spec.job.initialSavepointPath", initial, advice));
    }
    if (subject.spec.job() != null
        && !subject.policy.modeWritten()
        && !subject.isStateful()
        && subject.options.get(OptionKeys.CHECKPOINT_INTERVAL).isPresent()) {
      report.warn(
          subject.pathOf(OptionKeys.CHECKPOINT_DIRECTORY),
          null,
          "is not set, so the job's checkpoints are lost with its JobManager, and Baton will neither replace nor recover it; set it, or set spec.job.upgradeMode to stateless");
    }
    subject
        .options
        .integer("execution.checkpointing.num-retained")
        .filter(count -> count < 1)
        .ifPresent(
            count ->
                report.error(
                    subject.pathOf("execution.checkpointing.num-retained"),
                    count,
                    "keep at least 1 checkpoint"));
    claimMode(subject, report);
    SnapshotRules.check(subject, report);
    if (subject.policy.health().checked() && !subject.policy.health().recoverJobManager()) {
      report.error(
          subject.pathOf(OptionKeys.HEALTH_CHECK),
          "true",
          "restarts a job by replacing its cluster; remove it, or "
              + OptionKeys.JOB_MANAGER_RECOVERY);
    }
  }

  static String needs(String kind, String key) {
    return "needs a %s directory; set %s in spec.flinkConfiguration, for example to s3://bucket/%ss"
        .formatted(kind, key, kind);
  }

  private static void claimMode(ResolvedSpec subject, FindingCollector report) {
    subject
        .options
        .get(OptionKeys.CLAIM_MODE)
        .filter("claim"::equalsIgnoreCase)
        .ifPresent(
            value -> {
              String path = subject.pathOf(OptionKeys.CLAIM_MODE);
              if (subject.policy.rollback()) {
                report.error(
                    path,
                    value,
                    "lets the new job delete the snapshot that a rollback needs; remove the option, or set "
                        + OptionKeys.ROLLBACK
                        + " to false");
              } else {
                report.warn(
                    path,
                    value,
                    "lets Flink delete the snapshot that it restored, so there is no rollback, and keeps files of earlier runs in use; never delete their checkpoint directories");
              }
            });
  }

  static void directory(
      ResolvedSpec subject, String path, String directory, FindingCollector report) {
    Matcher parts = DIRECTORY.matcher(directory);
    if (directory.length() > Limits.MAX_TEXT_LENGTH) {
      report.error(
          path, null, "is longer than " + Limits.MAX_TEXT_LENGTH + " characters; shorten it");
    } else if (!parts.matches()) {
      report.error(
          path,
          directory,
          "Flink needs a URI with a scheme; write it like s3://bucket/state, or file:///state for a mounted volume");
    } else if (parts.group(3) == null || parts.group(3).chars().allMatch(c -> c == '/')) {
      report.error(
          path,
          directory,
          "Flink refuses the root of a file system or bucket; add a directory to the path");
    } else if (parts.group(1).equalsIgnoreCase("file")
        && parts.group(2) != null
        && !parts.group(2).isEmpty()) {
      report.error(
          path,
          directory,
          "takes its first directory for a host name; write three slashes, as in file:///state");
    } else {
      Locations.ofStorage(directory)
          .ifPresent(advice -> report.refuseIfNew(path, directory, advice));
      if (SharedMounts.of(subject.spec, subject.defaults, subject.options)
          .isLocalToPods(directory)) {
        String advice =
            "is local to each pod, so the state is lost with the pod; use object storage, or mount one shared volume there in the JobManager and the TaskManagers";
        if (subject.policy.modeWritten() && subject.policy.keepsState()) {
          report.refuseIfNew(path, directory, advice);
        } else {
          report.warn(path, directory, advice);
        }
      }
    }
  }
}
