package dev.baton.api.validation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.PodTemplates;
import dev.baton.api.config.Role;
import dev.baton.api.spec.JobSpec;
import dev.baton.api.spec.UpgradeMode;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where state is kept, and whether it will be there for the next run. */
final class StateRules {
  static final Pattern DIRECTORY =
      Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*):(?://([^/]*))?(/.*)?");
  private static final List<String> POD_LOCAL_VOLUMES = List.of("emptyDir", "ephemeral");

  private StateRules() {}

  static void check(Subject subject, Report report) {
    UpgradeMode mode = subject.policy.upgradeMode();
    String modeName = mode == UpgradeMode.SAVEPOINT ? "savepoint" : "last-state";
    if (subject.isStateful() && subject.options.get(OptionKeys.CHECKPOINT_DIRECTORY).isEmpty()) {
      report.error(
          "spec.job.upgradeMode", modeName, needs("checkpoint", OptionKeys.CHECKPOINT_DIRECTORY));
    }
    if (subject.options.get(OptionKeys.SAVEPOINT_DIRECTORY).isEmpty()) {
      if (mode == UpgradeMode.SAVEPOINT) {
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
    }
    JobSpec job = subject.spec.job();
    if (job != null
        && job.upgradeMode() == null
        && (subject.options.get(OptionKeys.CHECKPOINT_INTERVAL).isPresent()
            || subject.setsItself(OptionKeys.CHECKPOINT_DIRECTORY))) {
      report.warn(
          "spec.job.upgradeMode",
          null,
          "is not set, so every change drops the job's state although checkpoints are configured; set savepoint or last-state to keep it, or stateless if you mean that");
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

  private static void claimMode(Subject subject, Report report) {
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

  static void directory(Subject subject, String path, String directory, Report report) {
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
    } else if (parts.group(1).equalsIgnoreCase("file")) {
      if (parts.group(2) != null && !parts.group(2).isEmpty()) {
        report.error(
            path,
            directory,
            "takes its first directory for a host name; write three slashes, as in file:///state");
      } else if (!Stream.of(Role.values())
          .allMatch(role -> outlivesPod(subject.mergedTemplate(role), parts.group(3)))) {
        report.warn(
            path,
            directory,
            "is local to each pod, so the state is lost with the pod; use object storage, or mount one shared volume there in the JobManager and the TaskManagers");
      }
    }
  }

  private static boolean outlivesPod(JsonNode template, String directory) {
    ContainerPath state = ContainerPath.of(directory);
    Optional<JsonNode> innermostMount =
        template
            .at("/spec/containers")
            .valueStream()
            .filter(
                container -> container.path("name").asText().equals(PodTemplates.MAIN_CONTAINER))
            .flatMap(container -> container.path("volumeMounts").valueStream())
            .filter(mount -> state.isWithin(ContainerPath.of(mount.path("mountPath").asText())))
            .max(Comparator.comparingInt(mount -> mount.path("mountPath").asText().length()));
    return innermostMount.isPresent()
        && template
            .at("/spec/volumes")
            .valueStream()
            // A volume with a name and no source is an emptyDir.
            .anyMatch(
                volume ->
                    volume.path("name").equals(innermostMount.get().path("name"))
                        && volume.size() > 1
                        && POD_LOCAL_VOLUMES.stream().noneMatch(volume::has));
  }
}
