package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.goal.Promotions;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.decide.model.Verdict;

/**
 * Holds a candidate that is checked and warm until the spec names its revision as promoted. That
 * edit has it checked against the state once more.
 */
public final class AwaitPromotion implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    // The wait for a person must not use up the time that the candidate's pods get.
    if (draft.elapsed(draft.candidate().waitingSince(), Timeouts.START_UP.dividedBy(2))) {
      draft.candidate().restartTimeout();
    }
    return Verdict.waiting(
        Reason.AWAITING_PROMOTION,
        "Revision "
            + goal.version().revision()
            + " is ready to take over. "
            + Promotions.advice(goal));
  }
}
