package dev.baton.operator.decide.candidate;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.Outcome;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.StandbyDraft;
import dev.baton.operator.decide.hosting.Hosting;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.RunState;

/** Says for how long the standby is kept, and for which start it can be used. */
public final class Standbys {
  private Standbys() {}

  /** Whether the standby holds the very job that this start needs, for a cluster that is free. */
  public static boolean canServe(Draft draft, Goal.Start goal) {
    StandbyDraft standby = draft.standby();
    return standby.isReady()
        && standby.attempt().version().equals(goal.version())
        && !goal.purpose().relocates()
        && hasItsPlace(draft)
        && (standby.attempt().cluster() != draft.job().attempt().cluster()
            || (draft.job().state() == RunState.FENCED && draft.job().endedAs(Outcome.STOPPED)));
  }

  /** Discards a standby that no rollback and no recovery can use any more. */
  public static void update(Draft draft, Goal goal) {
    if (draft.standby().exists()
        && !(draft.policy().rollback() && hasItsPlace(draft) && isNeeded(draft, goal))) {
      draft.standby().discard();
    }
  }

  /**
   * Attempts must run in the order of their numbers, so any later one makes the standby useless.
   */
  private static boolean hasItsPlace(Draft draft) {
    Attempt attempt = draft.standby().attempt();
    return attempt.number() == draft.clusters().lastNumber()
        && draft.clusters().isIn(attempt.cluster(), ClusterState.UP)
        && Hosting.of(draft).isUsable(attempt.cluster());
  }

  private static boolean isNeeded(Draft draft, Goal goal) {
    if (draft.standby().attempt().cluster() != draft.job().attempt().cluster()) {
      return draft.job().canRollBack() && draft.job().isActive();
    }
    if (draft.candidate().exists()) {
      return !draft.candidate().recreate()
          && (draft.job().isActive() || draft.job().endedAs(Outcome.STOPPED));
    }
    // The upgrade has been dropped, but its stop cannot be called off.
    return !(goal instanceof Goal.Suspend)
        && (draft.job().state() == RunState.STOPPING
            || (draft.job().endedAs(Outcome.STOPPED) && goal instanceof Goal.Start));
  }
}
