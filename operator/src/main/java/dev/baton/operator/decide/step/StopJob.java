package dev.baton.operator.decide.step;

import dev.baton.api.status.Purpose;
import dev.baton.api.status.RetryState;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.goal.Rollbacks;
import dev.baton.operator.decide.job.JobStop;
import dev.baton.operator.decide.job.StopMethods;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.decide.model.Verdict;
import java.util.Optional;

/**
 * Stops the active job, with its state if that is wanted. It waits until the job has ended. The
 * request is stored with its own id and, for a savepoint, its own directory, and is then sent.
 */
public final class StopJob implements Step<Goal> {
  @Override
  public Verdict take(Draft draft, Goal goal) {
    // Each try makes the job fail over, which neither a cordon nor a rescale is worth.
    if (goal instanceof Start start
        && start.moves()
        && (draft.drain().exists() || start.purpose() == Purpose.RESCALE)
        && draft.job().state() != RunState.STOPPING) {
      Optional<RetryState> failure = StopMethods.hopelessSavepoints(draft);
      if (failure.isPresent()) {
        return Verdict.dropForGood(Reason.SAVEPOINT_FAILED, failure.get().message());
      }
    }
    boolean keepState =
        goal instanceof Start start
            ? start.stopsWithState() && !Rollbacks.isAskedFor(draft, start)
            : draft.policy().keepsState();
    return JobStop.advance(draft, keepState);
  }
}
