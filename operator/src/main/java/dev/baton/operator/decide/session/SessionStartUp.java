package dev.baton.operator.decide.session;

import dev.baton.api.spec.UpgradeStrategy;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.NextCluster;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.StartProblem;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.cluster.LostNodes;
import dev.baton.operator.decide.cluster.Obstacles;
import dev.baton.operator.decide.cluster.StartUp;
import dev.baton.operator.decide.hosting.Fencing;
import dev.baton.operator.decide.model.Draft;
import dev.baton.operator.decide.model.Phase;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Retries;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.RevisionView;
import java.util.Objects;

/** Records a session's next cluster, and brings it up by the {@link StartUp} rules of a job's. */
record SessionStartUp(Draft draft, SessionClusters session, Version version) {
  /** Is done when there is nothing to report beyond how the open clusters stand. */
  Verdict advance() {
    NextCluster next = session.next();
    Verdict verdict = next == null ? record() : await(withStrategy(next));
    return verdict instanceof Verdict.Drop drop ? dropped(drop) : verdict;
  }

  private boolean repairs() {
    return session.open().isEmpty() && version.equals(session.served());
  }

  private Verdict record() {
    RetryState failure = repairs() ? draft.recoveryFailure() : draft.upgradeFailure();
    if (failure != null && Retries.backingOff(draft, failure)) {
      return Verdict.waitingIn(Phase.WAITING, Report.of(failure));
    }
    Verdict leftovers = LostNodes.awaitLeftovers(draft);
    if (!leftovers.isDone()) {
      return leftovers;
    }
    if (session.open().size() > 1) {
      // Both clusters are outdated. The jobs gather on the older one, since a job that cannot move
      // to the newer one would hold up every later spec.
      if (!session.jobsToMove().isEmpty()) {
        session.serveFrom(session.open().get(0));
      }
      return Verdict.done();
    }
    if (draft.clusters().size() > 1) {
      session.store();
      return Verdict.waiting(Fencing.waitingForPods(draft, Reason.PREPARING));
    }
    boolean replaces = !session.open().isEmpty();
    Verdict turn = replaces ? StartUp.awaitTurn(draft) : Verdict.done();
    if (!turn.isDone()) {
      return turn;
    }
    int number = draft.takeNextNumber();
    boolean recreate = replaces && draft.policy().strategy() == UpgradeStrategy.RECREATE;
    draft.addCluster(StartUp.newCluster(number, version, recreate));
    announce(number);
    return await(new NextCluster(number, version, recreate, draft.now(), null));
  }

  private void announce(int number) {
    String what = " revision " + version.revision() + " as cluster " + number;
    Version served = session.served();
    if (served == null || served.equals(version)) {
      String verb = served == null ? "Starting" : "Recovering";
      draft.inform(verb, verb + what + ".");
    } else {
      StartUp.announceUpgrade(draft, what, served, version);
    }
  }

  private NextCluster withStrategy(NextCluster next) {
    if (session.open().isEmpty()) {
      return next;
    }
    boolean recreate = StartUp.recreates(draft, next.number(), next.recreate(), next.obstacle());
    if (recreate == next.recreate()) {
      return next;
    }
    if (recreate) {
      StartUp.announceRecreation(draft, next.number(), "the jobs pause");
    }
    return next.restartedAt(draft.now(), recreate);
  }

  private Verdict await(NextCluster next) {
    session.recordNext(next);
    if (session.isReserved(next)) {
      return Verdict.done();
    }
    ClusterView view = draft.observed().cluster(next.number());
    String process = view.jobManagerProcess();
    if (process != null && hasSlots(next, view)) {
      open(next, process);
      return Verdict.done();
    }
    Verdict nodes = StartUp.requireNodes(view);
    if (!nodes.isDone()) {
      return nodes;
    }
    if (view.problem() != null) {
      StartProblem observed = Obstacles.of(draft, view.problem());
      return blocked(next, Obstacles.firstWording(next.obstacle(), observed));
    }
    NextCluster free =
        next.obstacle() == null ? next : next.restartedAt(draft.now(), next.recreate());
    session.recordNext(free);
    String awaited =
        StartUp.jobManagerAndTaskManagers(draft, view) + " in cluster " + next.number();
    return !StartUp.wasReserved(draft, next.number())
            && StartUp.timedOut(draft, free.waitingSince())
        ? notComingUp(next, Reason.NOT_READY_IN_TIME, StartUp.timeoutMessage(draft, awaited))
        : StartUp.waitingFor(awaited);
  }

  /** Jobs that are down take any slot they can get. Running ones wait for the whole cluster. */
  private boolean hasSlots(NextCluster next, ClusterView view) {
    RevisionView revision = draft.revision(version);
    Cluster cluster = draft.cluster(next.number()).orElse(null);
    if (revision == null
        || cluster == null
        || cluster.state() != ClusterState.UP
        || !(view.flink() instanceof FlinkView.Overview overview)) {
      return false;
    }
    long all =
        (long) Objects.requireNonNullElse(cluster.taskManagers(), 1)
            * revision.slotsPerTaskManager();
    return overview.slots() >= (session.open().isEmpty() ? 1 : all);
  }

  private void open(NextCluster next, String process) {
    if (!repairs()) {
      draft.clearUpgradeFailure();
      draft.clearRecoveryFailure();
    }
    session.openNext(next, process);
    draft.inform("Serving", "Cluster " + next.number() + " takes the session's jobs.");
  }

  /**
   * A blocked cluster may wait for ever, unless the last version could serve jobs that are down.
   */
  private Verdict blocked(NextCluster next, StartProblem obstacle) {
    session.recordNext(next.withObstacle(obstacle));
    boolean lasted = draft.elapsed(obstacle.since(), Obstacles.tolerance(draft, obstacle));
    boolean otherCouldServe = session.open().isEmpty() && session.served() != null && !repairs();
    boolean roomIsBeingMade = Obstacles.lacksRoom(obstacle) && draft.clusters().size() > 1;
    return otherCouldServe && lasted && !roomIsBeingMade
        ? notComingUp(next, Reason.of(obstacle.reason()), obstacle.message())
        : Verdict.waiting(Obstacles.report(draft, obstacle));
  }

  /** A version for which the jobs were stopped gets no second try. */
  private static Verdict notComingUp(NextCluster next, Reason reason, String message) {
    return next.recreate()
        ? Verdict.dropForGood(reason, message)
        : Verdict.dropAndRetry(reason, message);
  }

  private Verdict dropped(Verdict.Drop drop) {
    session.dropNext();
    if (repairs()) {
      return Verdict.waitingIn(Phase.WAITING, Report.of(Retries.recordFailedRepair(draft, drop)));
    }
    RetryState failure = Retries.changeFailed(draft, draft.upgradeFailure(), drop);
    draft.recordUpgradeFailure(failure);
    return Verdict.waitingIn(Phase.WAITING, Report.of(failure));
  }
}
