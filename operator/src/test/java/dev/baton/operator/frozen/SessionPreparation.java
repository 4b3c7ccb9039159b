package dev.baton.operator.frozen;

import dev.baton.api.spec.UpgradeStrategy;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.NextCluster;
import dev.baton.api.status.OpenCluster;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.StartProblem;
import dev.baton.api.status.Version;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.PodView;
import dev.baton.operator.observation.RevisionView;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Steps 1 and 2 for a session: records its next cluster, and waits for it to come up. */
final class SessionPreparation {

  private final Pass pass;
  private final SessionClusters session;

  SessionPreparation(Pass pass, SessionClusters session) {
    this.pass = pass;
    this.session = session;
  }

  /** Returns null if there is nothing to say beyond how the open clusters stand. */
  @Nullable Report advance(Version version) {
    NextCluster next = session.next;
    return next == null ? record(version) : follow(chooseStrategy(next));
  }

  private boolean repairs(Version version) {
    return session.open.isEmpty() && version.equals(session.served);
  }

  private @Nullable Report record(Version version) {
    RetryState setback = repairs(version) ? pass.recoveryFailure : pass.upgradeFailure;
    if (setback != null && setback.retryAt() != null && !pass.reached(setback.retryAt())) {
      return Report.of(Phase.WAITING, setback);
    }
    Report leftovers = LostNodes.leftovers(pass);
    if (leftovers != null) {
      return leftovers;
    }
    if (session.open.size() > 1) {
      // The newer cluster is outdated too, and a job that cannot move would hold up every later
      // spec.
      if (!session.lingering().isEmpty()) {
        session.serving = session.open.get(0).number();
      }
      return null;
    }
    if (pass.clusters.size() > 1) {
      session.settle();
      return Clusters.waitingForPods(pass, Phase.PREPARING, Reason.PREPARING);
    }
    if (!session.open.isEmpty() && !pass.seen.constraints().hasTurn()) {
      return Recording.awaitTurn(pass);
    }
    int number = ++pass.sequence;
    boolean recreate =
        !session.open.isEmpty() && pass.policy.strategy() == UpgradeStrategy.RECREATE;
    pass.clusters.add(
        Cluster.of(number, version.revision(), recreate ? ClusterState.RESERVED : ClusterState.UP));
    announce(version, number);
    return follow(new NextCluster(number, version, recreate, pass.now, null));
  }

  private void announce(Version version, int number) {
    String what = " revision " + version.revision() + " as cluster " + number;
    Version served = session.served;
    if (served == null || served.equals(version)) {
      String verb = served == null ? "Starting" : "Recovering";
      pass.tell(verb, verb + what + ".");
    } else {
      pass.tell(
          "Upgrading",
          "Upgrading to"
              + what
              + ", because these fields changed: "
              + String.join(", ", Recording.changedFields(pass, served, version))
              + ".");
    }
  }

  private NextCluster chooseStrategy(NextCluster next) {
    if (session.open.isEmpty()) {
      return next;
    }
    PodProblem problem = pass.seen.cluster(next.number()).problem();
    StartProblem obstacle = next.obstacle();
    boolean recreate =
        switch (pass.policy.strategy()) {
          case HANDOVER -> false;
          case RECREATE -> true;
          case AUTO ->
              next.recreate()
                  || (problem != null
                      && problem.oldPodsInTheWay()
                      && obstacle != null
                      && pass.elapsed(obstacle.since(), pass.policy.waitForRoom()));
        };
    if (recreate && !next.recreate()) {
      pass.tell(
          "Recreating",
          "Cluster "
              + next.number()
              + " will start once the old one has gone, so the jobs pause for as long as that takes.");
    }
    return recreate == next.recreate() ? next : next.restartedAt(pass.now, recreate);
  }

  private @Nullable Report follow(NextCluster next) {
    session.next = next;
    if (session.reserved(next)) {
      return null;
    }
    ClusterView view = pass.seen.cluster(next.number());
    String process = view.jobManagerProcess();
    if (process != null && registered(next, view)) {
      open(next, process);
      return null;
    }
    PodView stranded = view.pods().stream().filter(PodView::nodeLost).findFirst().orElse(null);
    if (stranded != null) {
      return failed(next, Reason.NODE_LOST, CandidateWatch.stranded(stranded));
    }
    if (view.problem() != null) {
      return blocked(next, CandidateWatch.obstacle(pass, view.problem()));
    }
    NextCluster free = next.obstacle() == null ? next : next.restartedAt(pass.now, next.recreate());
    session.next = free;
    Duration limit = Patience.longer(pass.policy.readinessTimeout(), Patience.START);
    String waited =
        "the JobManager"
            + Preparation.silence(pass, view.flink())
            + " and its TaskManagers in cluster "
            + next.number();
    boolean justFreed =
        pass.before
            .cluster(next.number())
            .filter(last -> last.state() == ClusterState.RESERVED)
            .isPresent();
    return !justFreed && pass.elapsed(free.waitingSince(), limit)
        ? failed(next, Reason.NOT_READY_IN_TIME, Preparation.tooLong(limit, waited))
        : Report.of(Phase.PREPARING, Reason.PREPARING, "Waiting for " + waited + ".");
  }

  /** Jobs that are down take any slot they can get. Running ones wait for the whole cluster. */
  private boolean registered(NextCluster next, ClusterView view) {
    RevisionView revision = pass.seen.revisions().get(next.version().revision());
    Cluster cluster = Clusters.find(pass, next.number());
    if (revision == null
        || cluster == null
        || cluster.state() != ClusterState.UP
        || !(view.flink() instanceof FlinkView.Overview idle)) {
      return false;
    }
    long all =
        (long) Objects.requireNonNullElse(cluster.taskManagers(), 1)
            * (revision.slots() / revision.taskManagers());
    return idle.slots() >= (session.open.isEmpty() ? 1 : all);
  }

  private void open(NextCluster next, String process) {
    if (!repairs(next.version())) {
      pass.upgradeFailure = null;
      pass.recoveryFailure = null;
    }
    session.open.add(new OpenCluster(next.number(), next.version(), process, pass.now));
    session.serving = next.number();
    session.next = null;
    pass.tell("Serving", "Cluster " + next.number() + " takes the session's jobs.");
  }

  private Report blocked(NextCluster next, StartProblem seen) {
    StartProblem known = next.obstacle();
    StartProblem obstacle = known != null && known.reason().equals(seen.reason()) ? known : seen;
    session.next = next.withObstacle(obstacle);
    boolean lacksRoom = CandidateWatch.lacksRoom(obstacle);
    boolean patient =
        !pass.elapsed(obstacle.since(), lacksRoom ? pass.policy.waitForRoom() : Patience.BLIP);
    // Waiting is free, unless the jobs are down and the last version could be serving them.
    boolean otherCouldServe =
        session.open.isEmpty() && session.served != null && !repairs(next.version());
    if (otherCouldServe && !patient && !(lacksRoom && pass.clusters.size() > 1)) {
      return failed(next, Reason.of(obstacle.reason()), obstacle.message());
    }
    return Report.of(
        Phase.PREPARING,
        lacksRoom && patient ? Reason.WAITING_FOR_ROOM : Reason.of(obstacle.reason()),
        obstacle.message());
  }

  /** A version that has cost the jobs a stop gets no second try. */
  private Report failed(NextCluster next, Reason reason, String message) {
    session.next = null;
    if (repairs(next.version())) {
      return Report.of(Phase.WAITING, Setbacks.repairFailed(pass, reason, message));
    }
    pass.upgradeFailure =
        Setbacks.retried(
            pass,
            pass.upgradeFailure,
            reason,
            message,
            next.recreate() && reason != Reason.NODE_LOST);
    return Report.of(Phase.WAITING, pass.upgradeFailure);
  }
}
