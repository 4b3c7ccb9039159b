package dev.baton.operator.decide.step;

import dev.baton.api.config.OptionKeys;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.SessionDraft;
import dev.baton.operator.decide.model.Goal.StartCluster;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.session.SessionClusters;
import dev.baton.operator.observation.SessionRole.Activity;
import dev.baton.operator.observation.SessionRole.HostedJob;
import java.util.Optional;

/**
 * Calls a session's recreation off if one job cannot stop while others are down for it. The old
 * cluster then serves again. There is no further try, since each would stop those jobs once more.
 */
public final class RequireJobsToStop implements Step<StartCluster> {
  @Override
  public Verdict take(Draft draft, StartCluster goal) {
    SessionDraft session = draft.session();
    if (session.open().isEmpty() || session.serving().isPresent()) {
      return Verdict.done();
    }
    // Flink counts a job for a few seconds after it has left, so the time runs from the last one.
    boolean jobsAreLeaving = !SessionClusters.jobsToMove(draft).isEmpty();
    if (jobsAreLeaving && draft.elapsed(session.next().waitingSince(), Timeouts.SHORT_OUTAGE)) {
      session.next().unblock();
    }
    if (first(session, Activity.AWAITS_SESSION).isEmpty()) {
      return Verdict.done();
    }
    Optional<HostedJob> stuck = first(session, Activity.CANNOT_STOP);
    if (stuck.isPresent()) {
      return callOff(
          "FlinkSessionJob "
              + stuck.get().name()
              + " cannot stop. It says: "
              + stuck.get().stuck()
              + " Mend or suspend that job");
    }
    if (!jobsAreLeaving
        && session.open().stream().anyMatch(old -> SessionClusters.keptForUnmanagedJobs(draft, old))
        && draft.elapsed(session.next().waitingSince(), Timeouts.REQUEST)) {
      return callOff(
          "it has jobs that no FlinkSessionJob stands for. Stop them in Flink or set "
              + OptionKeys.BLOCK_ON_UNMANAGED_JOBS
              + " to false");
    }
    return Verdict.done();
  }

  private static Optional<HostedJob> first(SessionDraft session, Activity activity) {
    return session.jobs().stream().filter(job -> job.activity() == activity).findFirst();
  }

  private static Verdict callOff(String causeAndRemedy) {
    return Verdict.dropForGood(
        Reason.JOBS_NOT_MOVED,
        "The cluster is not recreated, because "
            + causeAndRemedy
            + ", and then change spec.restartNonce here.");
  }
}
