package dev.baton.operator.frozen;

import dev.baton.api.config.Policy;
import dev.baton.api.spec.CleanupAction;
import dev.baton.api.status.End;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Run;

/** Says what stays of the cluster of a job that has ended for good. */
final class Cleanup {

  private Cleanup() {}

  static CleanupAction after(Pass pass, Run run, End end) {
    if (!end.fenced()
        || pass.candidate != null
        || pass.policy.suspended()
        || pass.intent.deletedAt() != null) {
      return CleanupAction.DELETE_CLUSTER;
    }
    if (MainWatch.runsOn(run)) {
      return CleanupAction.KEEP_CLUSTER;
    }
    Policy.Cleanup policy = pass.policy.cleanup();
    if (!Goals.staysDown(pass, run, end)
        || Berths.hosted(pass)
        || policy.shutdownTtl().filter(ttl -> pass.elapsed(end.at(), ttl)).isPresent()) {
      return CleanupAction.DELETE_CLUSTER;
    }
    return end.outcome() == Outcome.FINISHED ? policy.afterJobSucceeds() : policy.afterJobFails();
  }
}
