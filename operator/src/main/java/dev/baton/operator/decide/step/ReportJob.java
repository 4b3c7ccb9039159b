package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal.Keep;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.status.JobSummary;

/** Leaves the job alone, and reports it in the phase that its {@link RunState} calls for. */
public final class ReportJob implements Step<Keep> {
  @Override
  public Verdict take(Draft draft, Keep goal) {
    return Verdict.waiting(JobSummary.of(draft));
  }
}
