package dev.baton.operator.frozen;

import dev.baton.api.status.Candidate;
import dev.baton.api.status.OriginKind;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Run;
import dev.baton.operator.observation.SubmitterState;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Holds state that nobody has named against spec.job.maxStateAge. */
final class Staleness {
  private Staleness() {}

  /**
   * A resume asks for the state that the job was suspended with, and what a person chose for a run
   * stays chosen until it has a snapshot of its own. A healthy job is about to take a new one.
   */
  static boolean excused(Pass pass, Candidate candidate, Run run, boolean own) {
    Purpose purpose = run.attempt().purpose();
    boolean chosen =
        purpose == Purpose.START || purpose == Purpose.REDEPLOY || purpose == Purpose.RESUME;
    boolean stopped =
        run.end() != null
            && run.end().outcome() == Outcome.STOPPED
            && run.stop() != null
            && run.stop().wasHealthy();
    return candidate.attempt().purpose() == Purpose.RESUME
        || candidate.attempt().purpose() == Purpose.ROLLBACK
        || (stopped && candidate.checkedAt() != null)
        || (chosen && !own)
        || pass.healthy(run);
  }

  /** Null if the snapshot is young enough. */
  static StateSearch.@Nullable Result judge(
      Pass pass, Candidate candidate, SubmitterState.Found found) {
    Duration limit = pass.policy.restoring().maxStateAge().orElse(null);
    Instant writtenAt = Instant.ofEpochMilli(found.writtenAt());
    if (limit == null || !pass.elapsed(writtenAt, limit)) {
      return null;
    }
    String cause =
        found.path()
            + " was written at "
            + writtenAt.truncatedTo(ChronoUnit.SECONDS)
            + ", which is longer ago than spec.job.maxStateAge ("
            + limit.toSeconds()
            + " s).";
    if (candidate.origin().kind() == OriginKind.NEWEST_IF_READABLE) {
      return StateSearch.Located.dropping(null, cause);
    }
    return new StateSearch.NotYet(
        Setbacks.candidateRejected(
            pass,
            candidate,
            Reason.STATE_TOO_OLD,
            "The newest state is too old to be restored unasked: "
                + cause
                + " To restore it all the same, raise or remove the limit."));
  }
}
