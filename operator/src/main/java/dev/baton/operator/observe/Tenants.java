package dev.baton.operator.observe;

import dev.baton.api.FlinkSessionJob;
import dev.baton.api.spec.LostNodePolicy;
import dev.baton.operator.observation.Sharing;
import java.util.Comparator;
import java.util.List;

/** Reads, for a session cluster, the jobs that name it. */
final class Tenants {

  private Tenants() {}

  static Sharing.Tenants of(String sessionUid, List<FlinkSessionJob> jobs) {
    return new Sharing.Tenants(
        jobs.stream()
            .sorted(Comparator.comparing(job -> job.getMetadata().getName()))
            .map(
                job ->
                    Sharing.Tenant.of(
                        job.getMetadata().getName(),
                        sessionUid,
                        job.statusOrNew(),
                        job.getSpec() != null
                            && job.getSpec().job() != null
                            && job.getSpec().job().lostNodePolicy() == LostNodePolicy.WAIT))
            .toList());
  }
}
