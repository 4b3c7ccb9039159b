package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal.StartCluster;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.observation.SessionRole.Activity;
import dev.baton.operator.observation.SessionRole.HostedJob;
import java.util.List;

/**
 * Calls a session's recreation off if one job cannot stop while others are down for it. The old
 * cluster then serves again. There is no further try, since each would stop those jobs once more.
 */
public final class RequireJobsToStop implements Step<StartCluster> {
  @Override
  public Verdict take(Draft draft, StartCluster goal) {
    List<HostedJob> jobs = draft.session().jobs();
    if (draft.session().open().isEmpty()
        || draft.session().serving().isPresent()
        || jobs.stream().noneMatch(job -> job.activity() == Activity.AWAITS_SESSION)) {
      return Verdict.done();
    }
    return jobs.stream()
        .filter(job -> job.activity() == Activity.CANNOT_STOP)
        .findFirst()
        .<Verdict>map(
            job ->
                Verdict.dropForGood(
                    Reason.JOBS_NOT_MOVED,
                    "The cluster is not recreated, because FlinkSessionJob "
                        + job.name()
                        + " cannot stop. It says: "
                        + job.stuck()
                        + " Mend or suspend that job, and then change spec.restartNonce here."))
        .orElse(Verdict.done());
  }
}
