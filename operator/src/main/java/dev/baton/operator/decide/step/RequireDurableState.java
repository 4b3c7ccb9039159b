package dev.baton.operator.decide.step;

import dev.baton.api.status.OriginKind;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.job.Durability;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Verdict;
import java.util.Optional;

/** Refuses to replace a job whose state is wanted, and would be lost with its pods. */
public final class RequireDurableState implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    Optional<Report> refusal =
        draft.job().exists() && goal.origin().kind() == OriginKind.NEWEST
            ? Durability.refusal(draft)
            : Optional.empty();
    if (refusal.isPresent()) {
      draft.candidate().discard();
      if (!goal.repairs()) {
        // An earlier try's failure would hide what stands in the way now.
        draft.failures().clearUpgrade();
      }
    }
    return Verdict.waitingIf(refusal);
  }
}
