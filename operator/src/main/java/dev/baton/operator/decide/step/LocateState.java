package dev.baton.operator.decide.step;

import dev.baton.api.status.Outcome;
import dev.baton.api.status.Purpose;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.job.Reruns;
import dev.baton.operator.decide.job.RunEnd;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.restore.SearchResult;
import dev.baton.operator.decide.restore.SearchResult.Located;
import dev.baton.operator.decide.restore.StateSearch;
import dev.baton.operator.decide.status.JobSummary;

/**
 * Has the submitter find the state to start from. The old job is fenced, so the answer is final.
 */
public final class LocateState implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    SearchResult result = StateSearch.run(draft, "locate");
    if (!(result instanceof Located located)) {
      return result.verdict();
    }
    if (goal.purpose() == Purpose.RECOVERY
        && draft.job().exists()
        && !Reruns.allowedAfterInterruption(draft)) {
      // The search only served to show that this batch job had not finished, so it has failed.
      draft.candidate().discard();
      RunEnd.record(draft, Outcome.FAILED, draft.job().end().message(), null, true);
      return Verdict.waiting(JobSummary.of(draft));
    }
    draft.candidate().markLocated(located.point());
    return Verdict.done();
  }
}
