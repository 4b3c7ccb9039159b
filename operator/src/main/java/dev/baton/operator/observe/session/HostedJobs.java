package dev.baton.operator.observe.session;

import dev.baton.api.FlinkSessionJob;
import dev.baton.api.spec.LostNodePolicy;
import dev.baton.operator.observation.SessionRole;
import java.util.Comparator;
import java.util.List;

/** Reads, for a session cluster, the jobs that name it. */
public final class HostedJobs {

  private HostedJobs() {}

  public static SessionRole.SessionCluster of(String sessionUid, List<FlinkSessionJob> jobs) {
    return new SessionRole.SessionCluster(
        jobs.stream()
            .sorted(Comparator.comparing(job -> job.getMetadata().getName()))
            .map(
                job ->
                    SessionRole.HostedJob.of(
                        job.getMetadata().getName(),
                        sessionUid,
                        job.statusOrNew(),
                        job.getSpec() != null
                            && job.getSpec().job() != null
                            && job.getSpec().job().lostNodePolicy() == LostNodePolicy.WAIT))
            .toList());
  }
}
