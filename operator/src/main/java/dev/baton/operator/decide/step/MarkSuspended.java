package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal.Suspend;
import dev.baton.operator.decide.model.Verdict;

/** Records that the job is down on purpose, so that it is not recovered. */
public final class MarkSuspended implements Step<Suspend> {
  @Override
  public Verdict take(Draft draft, Suspend goal) {
    draft.markSuspended();
    draft.inform(
        "Suspended", "The job is suspended at generation " + draft.intent().generation() + ".");
    return Verdict.done();
  }
}
