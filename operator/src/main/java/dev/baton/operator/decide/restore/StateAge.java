package dev.baton.operator.decide.restore;

import dev.baton.api.status.OriginKind;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Run;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.RestorePoint;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.restore.SearchResult.Located;
import dev.baton.operator.decide.restore.SearchResult.Unresolved;
import dev.baton.operator.observation.SubmitterState;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * Applies spec.job.maxStateAge to state that nobody has asked for by name. With older state, a
 * recovery, a new resource or the upgrade of a job that is down stalls. The recovery of a stateless
 * job starts empty instead.
 */
final class StateAge {
  private StateAge() {}

  /**
   * The limit does not apply to a resume or a rollback, which ask for that very state. Nor does it
   * apply to the state that a person chose for the run, or to a healthy job, which is about to take
   * a new snapshot.
   */
  static boolean isExempt(Draft draft, Run run, boolean own) {
    Purpose ofRun = run.attempt().purpose();
    Purpose ofCandidate = draft.candidate().attempt().purpose();
    boolean chosen = ofRun == Purpose.START || ofRun == Purpose.REDEPLOY || ofRun == Purpose.RESUME;
    boolean stoppedHealthy =
        run.end() != null
            && run.end().outcome() == Outcome.STOPPED
            && run.stop() != null
            && run.stop().wasHealthy();
    return ofCandidate == Purpose.RESUME
        || ofCandidate == Purpose.ROLLBACK
        || (stoppedHealthy && draft.candidate().isChecked())
        || (chosen && !own)
        || draft.job().isHealthy();
  }

  /** Returns the given result if the snapshot is young enough. */
  static SearchResult unlessTooOld(Draft draft, SubmitterState.Found found, SearchResult result) {
    Duration limit = draft.policy().restoring().maxStateAge().orElse(null);
    Instant writtenAt = Instant.ofEpochMilli(found.writtenAt());
    if (limit == null || !draft.elapsed(writtenAt, limit)) {
      return result;
    }
    String cause =
        found.path()
            + " was written at "
            + writtenAt.truncatedTo(ChronoUnit.SECONDS)
            + ", which is longer ago than spec.job.maxStateAge ("
            + limit.toSeconds()
            + " s).";
    if (draft.candidate().origin().kind() == OriginKind.NEWEST_IF_READABLE) {
      return new Located(RestorePoint.dropping(null, cause));
    }
    return new Unresolved(
        Verdict.dropForGood(
            Reason.STATE_TOO_OLD,
            "The newest state is too old to be restored unasked: "
                + cause
                + " To restore it all the same, raise or remove the limit."));
  }
}
