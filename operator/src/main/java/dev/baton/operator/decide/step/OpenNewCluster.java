package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal.StartCluster;
import dev.baton.operator.decide.model.Verdict;
import java.util.Objects;

/** Opens a session's next cluster, which is ready, and lets it serve. */
public final class OpenNewCluster implements Step<StartCluster> {
  @Override
  public Verdict take(Draft draft, StartCluster goal) {
    int number = draft.newCluster().cluster();
    if (!goal.repairs() && !goal.moves()) {
      draft.failures().clearUpgrade();
      draft.failures().clearRecovery();
    }
    draft
        .session()
        .openNext(Objects.requireNonNull(draft.observed().cluster(number).jobManagerProcess()));
    draft.inform("Serving", "Cluster " + number + " takes the session's jobs.");
    return Verdict.done();
  }
}
