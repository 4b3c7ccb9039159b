package dev.baton.operator.decide.step;

import dev.baton.api.migration.ApacheJob;
import dev.baton.api.status.Storage;
import dev.baton.operator.decide.candidate.Readiness;
import dev.baton.operator.decide.draft.CandidateDraft;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Phase;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.RestorePoint;
import dev.baton.operator.decide.model.Summary;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.restore.SearchResult;
import dev.baton.operator.decide.restore.SearchResult.Located;
import dev.baton.operator.decide.restore.StorageQueries;
import dev.baton.operator.observation.Constraints;

/**
 * Holds the candidate while the Apache operator's job of the same name may run. A first job is
 * meanwhile checked and warmed up, so that suspending the other costs little downtime. If the other
 * is suspended already, as when both changes are in one commit, nothing is checked before it stops.
 */
public final class AwaitApacheJob implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    Constraints constraints = draft.observed().constraints();
    if (constraints.apacheJobManager()) {
      return removeJobManager(draft);
    }
    if (!(constraints.apache() instanceof ApacheJob.Running running)) {
      return Verdict.done();
    }
    draft.decideAgainIn(Timeouts.APACHE_POLL);
    if (draft.job().exists()) {
      return Verdict.waiting(
          Reason.MIGRATION_BLOCKED,
          "The Apache operator's resource of this name is not suspended, so its job may run, and Baton releases none beside it. Suspend or delete that resource.");
    }
    SearchResult check = checkAgainst(draft, running);
    if (!(check instanceof Located located)) {
      return check.verdict();
    }
    Verdict readiness = Readiness.besideOldJob(draft);
    return readiness.isDone() ? askToSuspend(draft, running, located.point()) : readiness;
  }

  /** The JobManager of a suspended job would run that job again if its pod were restarted. */
  private static Verdict removeJobManager(Draft draft) {
    draft.send(new Action.DeleteApacheJobManager());
    draft.decideAgainIn(Timeouts.APACHE_POLL.dividedBy(10));
    return Verdict.waiting(
        Summary.of(
            Phase.FENCING,
            Reason.FENCING,
            "Waiting for the pod of the Apache operator's JobManager to end, since it could run the old job again."));
  }

  /** The Apache job's checkpoints are beside the new job's, in a directory named after its id. */
  private static SearchResult checkAgainst(Draft draft, ApacheJob.Running running) {
    CandidateDraft candidate = draft.candidate();
    String jobId = running.jobId();
    String ours = draft.candidate().builtJob().graph().checkpointDirectory();
    if (jobId == null || ours == null || !draft.policy().keepsState()) {
      return SearchResult.empty();
    }
    Storage theirs =
        Storage.of(ours.replace(candidate.attempt().jobId(), jobId), null, null, false);
    String id = "apache-" + draft.intent().generation() + "-" + jobId;
    return StorageQueries.search(
        draft, candidate.origin(), StorageQueries.ofJob(draft, id, jobId, theirs));
  }

  private static Verdict askToSuspend(Draft draft, ApacheJob.Running running, RestorePoint point) {
    String message =
        (point.found() == null
                ? "The job is built; its checkpoint directory holds no checkpoint of the Apache operator's job to check it against."
                : "The job is built, and fits the newest checkpoint of the Apache operator's job.")
            + (running.suspending()
                ? " Waiting for the Apache operator to finish suspending that job."
                : " Now suspend that job, unless kubectl baton migrate does: set spec.job.upgradeMode to savepoint and spec.job.state to suspended in its resource.");
    if (!Reason.WAITING_FOR_APACHE.text().equals(draft.stored().reason())) {
      draft.inform(Reason.WAITING_FOR_APACHE.text(), message);
    }
    return Verdict.waiting(Reason.WAITING_FOR_APACHE, message);
  }
}
