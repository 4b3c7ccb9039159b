package dev.baton.operator.frozen;

import dev.baton.api.spec.UpgradeStrategy;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.Run;
import dev.baton.api.status.SessionClusterRef;
import dev.baton.api.status.Version;
import dev.baton.operator.observation.RevisionView;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Step 1: gives a new attempt its numbers in status. Nothing of it exists before that is stored.
 */
final class Recording {
  private Recording() {}

  static Report record(Pass pass, Goal.Start goal) {
    // A move that is backing off is no goal in the first place.
    RetryState setback =
        goal.purpose() == Purpose.MOVE
            ? null
            : goal.repairs() ? pass.recoveryFailure : pass.upgradeFailure;
    if (setback != null && setback.retryAt() != null && !pass.reached(setback.retryAt())) {
      Run live = pass.live();
      return live != null ? RunReport.of(pass, live) : Report.of(Phase.WAITING, setback);
    }
    Report leftovers = LostNodes.leftovers(pass);
    if (leftovers != null) {
      return leftovers;
    }

    Report blocked = Migration.beforeFirstStart(pass);
    if (blocked != null) {
      return blocked;
    }
    // The change to a job that is in trouble may be its cure, so only a healthy one can wait.
    Run running = pass.live();
    if (!goal.repairs()
        && running != null
        && pass.healthy(running)
        && !pass.seen.constraints().hasTurn()) {
      return awaitTurn(pass);
    }

    // Beside the current cluster there is room for one more, and for one unreleased submitter.
    Cluster standby = goal.purpose() == Purpose.ROLLBACK ? Clusters.standby(pass) : null;
    if (!Clusters.clearAllButCurrentAnd(pass, standby)) {
      return Clusters.waitingForPods(pass, Phase.PREPARING, Reason.PREPARING);
    }
    int number = ++pass.sequence;
    boolean recreate =
        standby == null
            && !Berths.hosted(pass)
            && pass.live() != null
            && pass.policy.strategy() == UpgradeStrategy.RECREATE;
    if (standby == null) {
      pass.clusters.add(cluster(pass, number, goal.version().revision(), recreate));
    }
    Attempt attempt =
        new Attempt(
            number,
            standby == null ? number : standby.number(),
            Ids.job(pass.intent.uid(), number),
            goal.purpose(),
            goal.version());
    Candidate candidate =
        new Candidate(attempt, goal.origin(), recreate, pass.now, null, null, null, null);
    pass.candidate = candidate;
    announce(pass, attempt);
    if (goal.purpose() == Purpose.ROLLBACK) {
      Berths.noteRollback(pass, goal.version());
    }
    return Preparation.waiting(pass, candidate, "the submitter to run main()");
  }

  static Report awaitTurn(Pass pass) {
    pass.awaitsTurn = true;
    return Report.of(
        Phase.WAITING,
        Reason.WAITING_FOR_TURN,
        "The running version stays until it is this upgrade's turn: the operator is running as many as the chart's operator.maxConcurrentUpgrades allows.");
  }

  private static Cluster cluster(Pass pass, int number, String revision, boolean recreate) {
    SessionClusterRef host = Berths.serving(pass);
    if (host == null) {
      return Cluster.of(number, revision, recreate ? ClusterState.RESERVED : ClusterState.UP);
    }
    // Until main() has built the job, its parallelism is the best guess at its slots.
    RevisionView view = pass.seen.revisions().get(revision);
    return Cluster.on(host, number, revision, view == null ? 1 : view.parallelism());
  }

  private static void announce(Pass pass, Attempt attempt) {
    String what = " revision " + attempt.version().revision() + " as attempt " + attempt.number();
    switch (attempt.purpose()) {
      case START -> pass.tell("Starting", "Starting" + what + ".");
      case RESUME -> pass.tell("Resuming", "Resuming" + what + ".");
      case RECOVERY -> pass.tell("Recovering", "Recovering" + what + ".");
      case MOVE -> pass.tell("Moving", "Moving" + what + " to the session's new cluster.");
      case ROLLBACK ->
          pass.warn("RollingBack", "The new version was not proven. Returning to" + what + ".");
      case UPGRADE, REDEPLOY ->
          pass.tell(
              "Upgrading",
              "Upgrading to"
                  + what
                  + ", because these fields changed: "
                  + String.join(
                      ", ",
                      changedFields(
                          pass,
                          Objects.requireNonNull(pass.current).attempt().version(),
                          attempt.version()))
                  + ".");
    }
  }

  static List<String> changedFields(Pass pass, Version running, Version version) {
    RevisionView revision = pass.seen.revisions().get(version.revision());
    List<String> fields = new ArrayList<>(revision == null ? List.of() : revision.changedFields());
    if (!Objects.equals(version.restartNonce(), running.restartNonce())) {
      fields.add("spec.restartNonce");
    }
    if (!Objects.equals(version.savepointRedeployNonce(), running.savepointRedeployNonce())) {
      fields.add("spec.job.savepointRedeployNonce");
    }
    return fields;
  }
}
