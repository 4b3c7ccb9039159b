package dev.baton.api.validation;

import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.SharedMounts;
import dev.baton.api.spec.UpgradeMode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks where state is kept, and whether it will be there for the next run. */
final class StateRules {
  private static final Pattern DIRECTORY =
      Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*):(?://([^/]*))?(/.*)?");

  private StateRules() {}

  static void check(ResolvedSpec resolved, FindingCollector findings) {
    UpgradeMode mode = resolved.policy.upgradeMode();
    String modeName = mode == UpgradeMode.SAVEPOINT ? "savepoint" : "last-state";
    boolean written = resolved.policy.modeWritten() && resolved.policy.keepsState();
    if (written && resolved.options.get(OptionKeys.CHECKPOINT_DIRECTORY).isEmpty()) {
      findings.error(
          "spec.job.upgradeMode", modeName, needs("checkpoint", OptionKeys.CHECKPOINT_DIRECTORY));
    }
    if (resolved.options.get(OptionKeys.SAVEPOINT_DIRECTORY).isEmpty()) {
      if (written && mode == UpgradeMode.SAVEPOINT) {
        findings.error(
            "spec.job.upgradeMode", modeName, needs("savepoint", OptionKeys.SAVEPOINT_DIRECTORY));
      } else if (resolved.policy.savepointOnDeletion()) {
        findings.error(
            resolved.pathOf(OptionKeys.SAVEPOINT_ON_DELETION),
            "true",
            needs("savepoint", OptionKeys.SAVEPOINT_DIRECTORY));
      }
    }
    for (String key : List.of(OptionKeys.CHECKPOINT_DIRECTORY, OptionKeys.SAVEPOINT_DIRECTORY)) {
      resolved
          .options
          .get(key)
          .ifPresent(directory -> directory(resolved, resolved.pathOf(key), directory, findings));
    }
    String initial = resolved.policy.initialSavepointPath();
    if (initial != null && !initial.startsWith("/") && !DIRECTORY.matcher(initial).matches()) {
      findings.error(
          "spec.job.initialSavepointPath",
          initial,
          "is not the path of a snapshot; write it in full, such as s3://bucket/savepoints/savepoint-1a2b3c-4d5e6f");
    } else if (initial != null) {
      Locations.ofStorage(initial)
          .ifPresent(
              advice -> findings.refuseIfNew("spec.job.initialSavepointPath", initial, advice));
    }
    if (resolved.spec.job() != null
        && !resolved.policy.modeWritten()
        && !resolved.isStateful()
        && resolved.options.get(OptionKeys.CHECKPOINT_INTERVAL).isPresent()) {
      findings.warn(
          resolved.pathOf(OptionKeys.CHECKPOINT_DIRECTORY),
          null,
          "is not set, so the job's checkpoints are lost with its JobManager, and Baton will neither replace nor recover it; set it, or set spec.job.upgradeMode to stateless");
    }
    resolved
        .options
        .integer("execution.checkpointing.num-retained")
        .filter(count -> count < 1)
        .ifPresent(
            count ->
                findings.error(
                    resolved.pathOf("execution.checkpointing.num-retained"),
                    count,
                    "keep at least 1 checkpoint"));
    claimMode(resolved, findings);
    SnapshotRules.check(resolved, findings);
    if (resolved.policy.health().checked() && !resolved.policy.health().recoverJobManager()) {
      findings.error(
          resolved.pathOf(OptionKeys.HEALTH_CHECK),
          "true",
          "restarts a job by replacing its cluster; remove it, or "
              + OptionKeys.JOB_MANAGER_RECOVERY);
    }
  }

  static String needs(String kind, String key) {
    return "needs a %s directory; set %s in spec.flinkConfiguration, for example to s3://bucket/%ss"
        .formatted(kind, key, kind);
  }

  private static void claimMode(ResolvedSpec resolved, FindingCollector findings) {
    resolved
        .options
        .get(OptionKeys.CLAIM_MODE)
        .filter("claim"::equalsIgnoreCase)
        .ifPresent(
            value -> {
              String path = resolved.pathOf(OptionKeys.CLAIM_MODE);
              if (resolved.policy.rollback()) {
                findings.error(
                    path,
                    value,
                    "lets the new job delete the snapshot that a rollback needs; remove the option, or set "
                        + OptionKeys.ROLLBACK
                        + " to false");
              } else {
                findings.warn(
                    path,
                    value,
                    "lets Flink delete the snapshot that it restored, so there is no rollback, and keeps files of earlier runs in use; never delete their checkpoint directories");
              }
            });
  }

  static void directory(
      ResolvedSpec resolved, String path, String directory, FindingCollector findings) {
    Matcher parts = DIRECTORY.matcher(directory);
    if (directory.length() > SizeLimits.MAX_TEXT_LENGTH) {
      findings.error(
          path, null, "is longer than " + SizeLimits.MAX_TEXT_LENGTH + " characters; shorten it");
    } else if (!parts.matches()) {
      findings.error(
          path,
          directory,
          "Flink needs a URI with a scheme; write it like s3://bucket/state, or file:///state for a mounted volume");
    } else if (parts.group(3) == null || parts.group(3).chars().allMatch(c -> c == '/')) {
      findings.error(
          path,
          directory,
          "Flink refuses the root of a file system or bucket; add a directory to the path");
    } else if (parts.group(1).equalsIgnoreCase("file")
        && parts.group(2) != null
        && !parts.group(2).isEmpty()) {
      findings.error(
          path,
          directory,
          "takes its first directory for a host name; write three slashes, as in file:///state");
    } else {
      Locations.ofStorage(directory)
          .ifPresent(advice -> findings.refuseIfNew(path, directory, advice));
      if (SharedMounts.of(resolved.spec, resolved.defaults, resolved.options)
          .isLocalToPods(directory)) {
        String advice =
            "is local to each pod, so the state is lost with the pod; use object storage, or mount one shared volume there in the JobManager and the TaskManagers";
        if (resolved.policy.modeWritten() && resolved.policy.keepsState()) {
          findings.refuseIfNew(path, directory, advice);
        } else {
          findings.warn(path, directory, advice);
        }
      }
    }
  }
}
