package dev.baton.operator.decide.step;

import dev.baton.api.spec.UpgradeStrategy;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.cluster.StartUp;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.hosting.Hosting;
import dev.baton.operator.decide.model.Goal.StartCluster;
import dev.baton.operator.decide.model.Verdict;

/** Gives a session's next cluster its number, and its entry in status.clusters. */
public final class RecordCluster implements Step<StartCluster> {
  @Override
  public Verdict take(Draft draft, StartCluster goal) {
    int number = draft.clusters().takeNextNumber();
    boolean recreate =
        !draft.session().open().isEmpty() && draft.policy().strategy() == UpgradeStrategy.RECREATE;
    draft
        .clusters()
        .add(Hosting.of(draft).newCluster(number, goal.version(), Purpose.START, recreate));
    draft.session().recordNext(number, goal.version(), recreate);
    announce(draft, goal, number);
    return Verdict.done();
  }

  private static void announce(Draft draft, StartCluster goal, int number) {
    Version version = goal.version();
    String what = " revision " + version.revision() + " as cluster " + number;
    Version served = draft.session().served();
    if (served == null) {
      draft.inform("Starting", "Starting" + what + ".");
    } else if (goal.moves()) {
      draft.inform("Moving", "Starting" + what + " on other nodes.");
    } else if (served.equals(version)) {
      draft.inform("Recovering", "Recovering" + what + ".");
    } else {
      StartUp.announceUpgrade(draft, what, served, version);
    }
  }
}
