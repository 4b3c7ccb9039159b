package dev.baton.operator.decide.track;

import dev.baton.api.status.Outcome;
import dev.baton.api.status.Stop;
import dev.baton.api.status.StopMethod;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.Retries;
import dev.baton.operator.decide.job.RunEnd;
import dev.baton.operator.decide.job.StopMethods;
import dev.baton.operator.decide.job.StopRequests;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.FlinkView.Trigger;
import java.time.Duration;
import java.util.Optional;

/** Follows a stop request that is under way to its result, whether or not it is still wanted. */
final class StopTracker {
  private StopTracker() {}

  static void track(Draft draft) {
    Stop stop = StopRequests.last(draft);
    if (stop.method() == StopMethod.CANCEL) {
      trackCancellation(draft, stop);
    } else if (stop.method() == StopMethod.SAVEPOINT) {
      whySavepointFailed(draft, stop)
          .map(cause -> Retries.savepointFailed(draft, StopMethods.savepointFailures(draft), cause))
          .ifPresent(failure -> draft.job().closeStop(stop.withSetback(failure)));
    }
  }

  private static void trackCancellation(Draft draft, Stop stop) {
    if (draft.elapsed(stop.requestedAt(), Timeouts.REQUEST)) {
      RunEnd.giveUp(
          draft,
          Outcome.STOPPED,
          "Job " + draft.job().id() + " did not cancel in time, so it is fenced.");
      return;
    }
    Optional<Action> cancel = StopRequests.call(draft, stop);
    if (cancel.isPresent()) {
      draft.effects().addUnlessJobStops(cancel.get());
      draft.decideAgainIn(Timeouts.RESEND);
    }
  }

  private static Optional<String> whySavepointFailed(Draft draft, Stop stop) {
    Trigger trigger = StopRequests.trigger(draft);
    if (trigger != null && trigger.state() == Trigger.State.FAILED) {
      return Optional.of(trigger.detail());
    }
    if (trigger != null
        && trigger.state() == Trigger.State.UNKNOWN
        && draft.elapsed(stop.requestedAt(), Timeouts.REQUEST)) {
      return Optional.of("Flink did not take the request");
    }
    // Flink's own timeout comes first, unless the savepoint hangs where that does not apply.
    Duration limit = draft.job().launch().checkpointTimeout().plus(Timeouts.REQUEST);
    return draft.elapsed(stop.requestedAt(), limit)
        ? Optional.of("Flink reported no result in " + limit.toSeconds() + " s")
        : Optional.empty();
  }
}
