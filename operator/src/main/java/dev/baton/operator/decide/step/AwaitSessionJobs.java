package dev.baton.operator.decide.step;

import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.Policy;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.SessionDraft;
import dev.baton.operator.decide.model.Goal.Delete;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.session.SessionClusters;
import dev.baton.operator.decide.session.SessionSummary;
import dev.baton.operator.observation.SessionRole.HostedJob;
import java.time.Instant;
import java.util.List;

/**
 * Closes the clusters of a deleted session, once its jobs have had time to stop with their state.
 * They get the checkpoint timeout and 30 s more.
 */
public final class AwaitSessionJobs implements Step<Delete> {
  @Override
  public Verdict take(Draft draft, Delete goal) {
    SessionClusters.track(draft);
    Verdict verdict = awaitJobs(draft, goal.deletedAt());
    if (verdict.isDone()) {
      draft.session().open().forEach(draft.session()::close);
    }
    SessionClusters.updateStatesAndSizes(draft);
    return verdict;
  }

  private static Verdict awaitJobs(Draft draft, Instant deletedAt) {
    SessionDraft session = draft.session();
    Policy.Deletion policy = draft.policy().deletion();
    if (policy.blockOnSessionJobs() && !session.jobs().isEmpty() && !session.open().isEmpty()) {
      return waitFor(
          SessionSummary.names(session.jobs())
              + " to be deleted, as "
              + OptionKeys.BLOCK_ON_SESSION_JOBS
              + " asks");
    }
    session.stopServing();
    List<HostedJob> active = SessionClusters.jobsToMove(draft);
    if (!active.isEmpty()
        && !draft.elapsed(deletedAt, draft.policy().checkpointTimeout().plus(Timeouts.REQUEST))) {
      return waitFor(SessionSummary.names(active) + " to stop");
    }
    if (policy.blockOnUnmanagedJobs()
        && session.open().stream()
            .anyMatch(
                each ->
                    SessionClusters.tooEarlyToJudge(draft, each)
                        || SessionClusters.keptForUnmanagedJobs(draft, each))) {
      return waitFor(
          "the jobs that were submitted by hand to end. To end them with the cluster, set "
              + OptionKeys.BLOCK_ON_UNMANAGED_JOBS
              + " to false");
    }
    return Verdict.done();
  }

  private static Verdict waitFor(String what) {
    return Verdict.waiting(Reason.DELETING, "Waiting for " + what + ".");
  }
}
