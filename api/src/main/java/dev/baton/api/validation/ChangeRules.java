package dev.baton.api.validation;

import dev.baton.api.config.FlinkVersion;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.Policy;
import dev.baton.api.spec.JobSpec;
import dev.baton.api.spec.UpgradeMode;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks the change from one spec to the next. */
final class ChangeRules {
  private ChangeRules() {}

  static void check(ResolvedSpec old, ResolvedSpec resolved, FindingCollector findings) {
    JobSpec oldJob = old.spec.job();
    JobSpec job = resolved.spec.job();
    if ((oldJob == null) != (job == null)) {
      findings.error(
          "spec.job",
          null,
          "cannot be removed or added, because a job and a session cluster cannot turn into each other; to stop a job, set spec.job.state to suspended; to run one on a session cluster, create a FlinkSessionJob");
    }
    if (oldJob == null || job == null) {
      return;
    }
    if (resolved.policy.rollout().checkAgainst() != null
        && old.policy.rollout().checkAgainst() == null) {
      findings.error(
          "spec.job.checkAgainst",
          job.checkAgainst(),
          "cannot be added to a resource that exists; use kubectl baton check, which makes one of its own");
    }
    String initial = initialState(resolved.policy);
    if (job.savepointRedeployNonce() != null
        && !job.savepointRedeployNonce().equals(oldJob.savepointRedeployNonce())) {
      boolean reverted =
          oldJob.savepointRedeployNonce() != null
              && job.savepointRedeployNonce() < oldJob.savepointRedeployNonce();
      if (initial == null && reverted) {
        findings.warn(
            "spec.job.savepointRedeployNonce",
            job.savepointRedeployNonce(),
            "changes nothing if Baton has acted on this number before; otherwise name the snapshot to start from as spec.job.initialSavepointPath");
      } else if (initial == null) {
        findings.error(
            "spec.job.savepointRedeployNonce",
            job.savepointRedeployNonce(),
            "a new value needs spec.job.initialSavepointPath or spec.job.initialSnapshotName; name the snapshot to start from");
      } else {
        findings.warn(
            "spec.job.savepointRedeployNonce",
            job.savepointRedeployNonce(),
            "going back to older state, unless Baton has acted on this number before: the job drops its current state and repeats the output committed since "
                + FindingCollector.quote(initial)
                + "; make sure that its sinks can take that");
      }
      return;
    }
    if (initial != null && !initial.equals(initialState(old.policy))) {
      findings.warn(
          resolved.policy.initialSavepointPath() != null
              ? "spec.job.initialSavepointPath"
              : "spec.job.initialSnapshotName",
          initial,
          "is ignored once the job has run; to start again from it, change spec.job.savepointRedeployNonce too");
    }
    if (old.isStateful() && !resolved.policy.keepsState()) {
      findings.warn(
          "spec.job.upgradeMode",
          "stateless",
          "drops the job's state at the next restart, which may be this change; remove the field to keep it");
    }
    if (resolved.isStateful()) {
      old.flinkVersion()
          .ifPresent(
              from ->
                  resolved
                      .flinkVersion()
                      .filter(to -> !to.equals(from))
                      .ifPresent(to -> flinkVersion(old.policy, from, to, findings)));
      resolved
          .options
          .integer(OptionKeys.MAX_PARALLELISM)
          .filter(
              max ->
                  max > 0
                      && !old.options.integer(OptionKeys.MAX_PARALLELISM).equals(Optional.of(max)))
          .ifPresent(
              max ->
                  findings.warn(
                      resolved.pathOf(OptionKeys.MAX_PARALLELISM),
                      max,
                      "state can be restored only with the maximum parallelism that it was written with; if that differs, the upgrade stalls until you change this back"));
    }
  }

  private static void flinkVersion(
      Policy old, FlinkVersion from, FlinkVersion to, FindingCollector findings) {
    String path = "spec.flinkVersion";
    if (old.suspended() && old.upgradeMode() == UpgradeMode.LAST_STATE) {
      findings.error(
          path,
          to,
          "cannot change while the job is suspended by last-state, because another version may not read its checkpoint; resume it on "
              + from
              + " first, then upgrade");
    } else if (to.isBefore(from)) {
      // This is only a warning, because going back is also how an upgrade that never ran is undone.
      findings.warn(
          path,
          to,
          "may not read state that "
              + from
              + " wrote; if the job has run on "
              + from
              + ", redeploy from an older savepoint with spec.job.savepointRedeployNonce");
    } else if (to.major() != from.major()) {
      findings.warn(
          path,
          to,
          "Flink does not promise that state from "
              + from
              + " restores on another major version, above all state written by Kryo; try it on a copy first");
    }
  }

  private static @Nullable String initialState(Policy policy) {
    return policy.initialSavepointPath() != null
        ? policy.initialSavepointPath()
        : policy.restoring().snapshotName();
  }
}
