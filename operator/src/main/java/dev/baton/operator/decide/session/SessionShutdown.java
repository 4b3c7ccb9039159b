package dev.baton.operator.decide.session;

import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.Policy;
import dev.baton.operator.decide.model.Draft;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.decide.model.Verdict;
import java.time.Instant;

/**
 * Closes the clusters of a deleted session, once its jobs have had time to stop with their state.
 */
public final class SessionShutdown {
  private SessionShutdown() {}

  public static Verdict advance(Draft draft, Instant deletedAt) {
    SessionClusters session = SessionClusters.track(draft);
    session.dropNext();
    Verdict verdict = awaitJobs(draft, session, deletedAt);
    if (verdict.isDone()) {
      session.closeAll();
    }
    session.store();
    return verdict;
  }

  private static Verdict awaitJobs(Draft draft, SessionClusters session, Instant deletedAt) {
    Policy.Deletion policy = draft.policy().deletion();
    if (policy.blockOnSessionJobs() && !session.jobs().isEmpty() && !session.open().isEmpty()) {
      return waitFor(
          SessionSummary.names(session.jobs())
              + " to be deleted, as "
              + OptionKeys.BLOCK_ON_SESSION_JOBS
              + " asks");
    }
    session.stopServing();
    if (!session.jobsToMove().isEmpty()
        && !draft.elapsed(deletedAt, draft.policy().checkpointTimeout().plus(Timeouts.REQUEST))) {
      return waitFor(SessionSummary.names(session.jobsToMove()) + " to stop");
    }
    if (policy.blockOnUnmanagedJobs()
        && session.open().stream()
            .anyMatch(
                each -> session.tooEarlyToJudge(each) || session.keptForUnmanagedJobs(each))) {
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
