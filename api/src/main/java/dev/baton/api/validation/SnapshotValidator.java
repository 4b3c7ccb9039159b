package dev.baton.api.validation;

import dev.baton.api.snapshot.FlinkStateSnapshotSpec;
import dev.baton.api.snapshot.JobReference;
import dev.baton.api.snapshot.SavepointSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks the spec of a FlinkStateSnapshot. Its job may be applied later, so that is not looked up.
 */
public final class SnapshotValidator {
  private SnapshotValidator() {}

  public static Findings validate(FlinkStateSnapshotSpec spec) {
    FindingCollector findings = new FindingCollector();
    check(spec, findings);
    return findings.result();
  }

  /** A snapshot is taken only once, so only the fields that are read after that can change. */
  public static Findings validateChange(FlinkStateSnapshotSpec old, FlinkStateSnapshotSpec spec) {
    FindingCollector findings = new FindingCollector();
    if (!request(old).equals(request(spec))) {
      findings.error(
          "spec",
          null,
          "only savepoint.disposeOnDelete and backoffLimit can change; for another snapshot, create another FlinkStateSnapshot");
    }
    return findings.result();
  }

  private static FlinkStateSnapshotSpec request(FlinkStateSnapshotSpec spec) {
    SavepointSpec savepoint = spec.savepoint();
    return new FlinkStateSnapshotSpec(
        spec.jobReference(),
        savepoint == null
            ? null
            : new SavepointSpec(
                savepoint.path(), savepoint.formatType(), null, savepoint.alreadyExists()),
        spec.checkpoint(),
        null);
  }

  private static void check(FlinkStateSnapshotSpec spec, FindingCollector findings) {
    SavepointSpec savepoint = spec.savepoint();
    if ((savepoint == null) == (spec.checkpoint() == null)) {
      findings.error(
          "spec",
          null,
          "set exactly one of spec.savepoint and spec.checkpoint; write savepoint: {} for a savepoint");
    }
    if (savepoint != null) {
      path("spec.savepoint.path", savepoint.path(), findings);
      if (Boolean.TRUE.equals(savepoint.alreadyExists()) && savepoint.path() == null) {
        findings.error(
            "spec.savepoint.path",
            null,
            "is required with alreadyExists; name the savepoint to list");
      } else if (Boolean.TRUE.equals(savepoint.alreadyExists())
          && Boolean.TRUE.equals(savepoint.disposeOnDelete())) {
        findings.warn(
            "spec.savepoint.disposeOnDelete",
            "true",
            "has no effect on a savepoint that Baton did not take, which it never deletes; remove it");
      }
    }
    if (spec.checkpoint() != null) {
      path("spec.checkpoint.path", spec.checkpoint().path(), findings);
    }
    JobReference job = spec.jobReference();
    if (job == null) {
      if (spec.existingPath() == null) {
        findings.error(
            "spec.jobReference",
            null,
            "is required; name the job, as in {kind: FlinkDeployment, name: my-job}");
      }
      return;
    }
    if (!List.of(JobReference.DEPLOYMENT, JobReference.SESSION_JOB).contains(job.kindOrDefault())) {
      findings.error(
          "spec.jobReference.kind", job.kind(), "use FlinkDeployment or FlinkSessionJob");
    }
    if (job.name() == null
        || !KubernetesNames.isLabelValue(job.name())
        || !KubernetesNames.isDnsSubdomain(job.name())) {
      findings.error("spec.jobReference.name", job.name(), "must name a job in this namespace");
    }
  }

  private static void path(String field, @Nullable String path, FindingCollector findings) {
    if (path == null) {
      return;
    }
    if (path.length() > SizeLimits.MAX_TEXT_LENGTH) {
      findings.error(
          field, null, "is longer than " + SizeLimits.MAX_TEXT_LENGTH + " characters; shorten it");
    } else {
      Locations.ofStorage(path).ifPresent(advice -> findings.error(field, path, advice));
    }
  }
}
