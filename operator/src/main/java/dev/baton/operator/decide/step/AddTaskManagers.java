package dev.baton.operator.decide.step;

import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal.Serve;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.session.SessionGoals;

/** Gives a session's serving cluster more TaskManagers, if that is all that the spec changes. */
public final class AddTaskManagers implements Step<Serve> {
  @Override
  public Verdict take(Draft draft, Serve goal) {
    SessionGoals.clusterThatCanGrow(draft, goal.version())
        .ifPresent(
            cluster -> {
              draft.session().changeInPlace(cluster, goal.version());
              draft.inform(
                  "Rescaled",
                  "Cluster " + cluster.number() + " follows spec.taskManager.replicas in place.");
            });
    return Verdict.done();
  }
}
