package dev.baton.operator.decide.step;

import dev.baton.api.spec.ChangedQueryState;
import dev.baton.api.status.Storage;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.hosting.Hosting;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.BuiltJob;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.observation.SubmitterState;

/**
 * Waits until the standby has done all that could otherwise add to the downtime of an undo. It then
 * holds the old version's job for the old cluster, has read the storage and, unless it is a session
 * job's, has sent its jars.
 */
public final class AwaitStandby implements Step<Start> {
  private static final String REHEARSAL = "rehearsal";

  @Override
  public Verdict take(Draft draft, Start goal) {
    SubmitterState submitter = draft.standby().builtJob().map(BuiltJob::submitter).orElse(null);
    if (submitter != null) {
      int attempt = draft.standby().attempt().number();
      // A session would keep the jars of every standby for as long as it runs.
      boolean jarsSent =
          !Hosting.of(draft).ownsPods() || submitter.warmUp() == SubmitterState.WarmUp.DONE;
      boolean searched = submitter.answer(REHEARSAL).isPresent();
      if (jarsSent && searched) {
        draft.standby().markReady();
        return Verdict.done();
      }
      if (!jarsSent && submitter.warmUp() == SubmitterState.WarmUp.NONE) {
        draft.send(Action.WarmUp.ofJarsOnly(attempt));
      }
      if (!searched) {
        draft.send(rehearsal(draft, attempt));
      }
    }
    return Verdict.waiting(
        Reason.PREPARING,
        "Waiting for a second submitter of the running version, which lets the upgrade be undone at once.");
  }

  /** The first search loads the file system and Flink's readers, which takes up to seconds. */
  private static Action rehearsal(Draft draft, int attempt) {
    Storage storage = draft.job().storage();
    return new Action.Search(
        attempt,
        REHEARSAL,
        Action.Scope.RUN,
        storage.recorded() ? new Action.Searched(draft.job().id(), storage) : null,
        null,
        new Action.Checks(false, ChangedQueryState.REFUSE, true, null));
  }
}
