package dev.baton.operator.decide.step;

import dev.baton.api.migration.ApacheJob;
import dev.baton.api.status.RetryState;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.Retries;
import dev.baton.operator.decide.goal.InitialSource;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.decide.model.Verdict;

/**
 * Lets a resource's first job start only if the spec and the Apache operator's resource of the same
 * name agree: either there is no such resource, or the spec takes its job over with its state. It
 * is taken again once the job is built, since that resource may have changed.
 */
public final class CheckApacheResource implements Step<Start> {
  private static final String FIELD = "spec.job.takeOverFromApache";

  @Override
  public Verdict take(Draft draft, Start goal) {
    ApacheJob apache = draft.observed().constraints().apache();
    boolean takesOver = InitialSource.of(draft) instanceof InitialSource.ApacheSavepoint;
    if (apache instanceof ApacheJob.Forbidden) {
      return blocked(
          draft,
          "The Apache operator's CRD is installed, and Baton may not see whether a job of this name runs there. Let the operator get flinkdeployments and flinksessionjobs of flink.apache.org, as the chart does.");
    }
    if (apache instanceof ApacheJob.BlueGreen blueGreen) {
      // Only the kubectl plugin moves such a job. It suspends it, and then names its savepoint.
      boolean movedByPlugin =
          blueGreen.suspended()
              && !takesOver
              && (draft.policy().initialSavepointPath() != null || dropsState(draft));
      return movedByPlugin
          ? Verdict.done()
          : blockedForGood(
              draft,
              "The Apache operator has a FlinkBlueGreenDeployment of this name. Delete this resource, and move the job with kubectl baton migrate. To start without its state, delete that one, and then change spec.restartNonce.");
    }
    if (apache instanceof ApacheJob.Absent) {
      return takesOver
          ? blocked(
              draft,
              FIELD
                  + " is set, and the Apache operator has no job of this name. Remove the field; if the job had state, name it as spec.job.initialSavepointPath.")
          : Verdict.done();
    }
    if (!takesOver) {
      return blockedForGood(
          draft,
          "The Apache operator has a job of this name. To go on from its state, set "
              + FIELD
              + " to true, and then suspend it. To start without that state, delete it, and then change spec.restartNonce.");
    }
    if (apache instanceof ApacheJob.Suspended suspended
        && suspended.savepoint() == null
        && !(suspended.stateless() && dropsState(draft))) {
      return blocked(
          draft,
          "The Apache operator's resource of this name was suspended without a savepoint. Resume it, and then suspend it with spec.job.upgradeMode set to savepoint."
              + (suspended.stateless()
                  ? " To start without its state, set spec.job.upgradeMode to stateless here."
                  : ""));
    }
    return Verdict.done();
  }

  private static boolean dropsState(Draft draft) {
    return !draft.policy().keepsState()
        || draft.revisionOfSpec().filter(spec -> spec.savepointDirectory() == null).isPresent();
  }

  private static Verdict blocked(Draft draft, String message) {
    draft.decideAgainIn(Timeouts.APACHE_POLL);
    return Verdict.waiting(Reason.MIGRATION_BLOCKED, message);
  }

  /** Status keeps this, so that the job does not start empty if the other resource is pruned. */
  private static Verdict blockedForGood(Draft draft, String message) {
    RetryState failure = Retries.forGood(draft, Reason.MIGRATION_BLOCKED, message);
    draft.candidate().discard();
    draft.failures().recordUpgrade(failure);
    return Verdict.waiting(Report.of(failure));
  }
}
