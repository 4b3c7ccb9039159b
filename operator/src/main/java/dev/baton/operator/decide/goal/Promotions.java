package dev.baton.operator.decide.goal;

import dev.baton.api.config.RolloutPolicy;
import dev.baton.api.spec.Promotion;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal;

/** Says which starts wait for a person under a manual promotion. */
public final class Promotions {
  private Promotions() {}

  /** A first start, a repair, a restart and a return to the last good revision never wait. */
  public static boolean isAwaited(Draft draft, Goal goal) {
    RolloutPolicy policy = draft.policy().rollout();
    if (policy.promotion() != Promotion.MANUAL
        || !draft.job().exists()
        || !(goal instanceof Goal.Start start)
        || start.repairs()) {
      return false;
    }
    String revision = start.version().revision();

    return !revision.equals(policy.promotedRevision())
        && !revision.equals(draft.job().attempt().version().revision())
        && !Rollbacks.returnsToTarget(draft, start);
  }

  public static String advice(Goal.Start start) {
    return "To let it, run kubectl baton promote, or set spec.job.promotedRevision to \""
        + start.version().revision()
        + "\".";
  }
}
