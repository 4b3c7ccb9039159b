package dev.baton.operator.decide;

import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.operator.decide.candidate.Standbys;
import dev.baton.operator.decide.cluster.LostNodes;
import dev.baton.operator.decide.cluster.PodRepairs;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.goal.Compactions;
import dev.baton.operator.decide.goal.Goals;
import dev.baton.operator.decide.goal.Rescales;
import dev.baton.operator.decide.goal.UndoneVersions;
import dev.baton.operator.decide.goal.Watches;
import dev.baton.operator.decide.hosting.ClusterStates;
import dev.baton.operator.decide.hosting.Drains;
import dev.baton.operator.decide.hosting.Fencing;
import dev.baton.operator.decide.hosting.Hosting;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.decide.model.Decision.Children;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Phase;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.decide.model.Summary;
import dev.baton.operator.decide.session.SessionClusters;
import dev.baton.operator.decide.session.SessionGoals;
import dev.baton.operator.decide.snapshot.SnapshotHistory;
import dev.baton.operator.decide.snapshot.SnapshotRecords;
import dev.baton.operator.decide.snapshot.SnapshotRequests;
import dev.baton.operator.decide.snapshot.Sweeps;
import dev.baton.operator.decide.status.Decisions;
import dev.baton.operator.decide.status.JobSummary;
import dev.baton.operator.decide.status.StandingFailures;
import dev.baton.operator.decide.track.CandidateTracker;
import dev.baton.operator.decide.track.MainTracker;
import dev.baton.operator.decide.track.RunTracker;
import dev.baton.operator.decide.track.StandbyTracker;
import dev.baton.operator.observation.Intent;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.observation.SessionRole;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Says what happens next to one resource. The decision is a pure function: it reads nothing but its
 * arguments, and returns the status to store and the calls to make once that is stored.
 *
 * <p>To learn the life cycle, read this class, {@link Goal}, {@link Lifecycle}, {@link When} and
 * {@link RunState}.
 */
public final class Decider {
  private Decider() {}

  public static Decision decide(
      Intent intent, FlinkDeploymentStatus status, Observation observed, Instant now) {
    Instant deletedAt = intent.deletedAt();
    if (ForeignStatus.is(intent, status)) {
      // The status is another resource's, as after a restore from a backup, and is cleared.
      FlinkDeploymentStatus blank = ForeignStatus.replacement(status, observed);
      // A deletion does not wait for the blank status, which the operator may be unable to store.
      return deletedAt != null
          ? decide(intent, blank, observed, now)
          : new Decision(blank, List.of(), List.of(ForeignStatus.NOTICE), Children.LEAVE, now);
    }
    // The draft is the next status while it is being made, with the calls that are to follow.
    Draft draft = new Draft(intent, status, observed, now);
    if (deletedAt != null) {
      return decideDeletion(draft, deletedAt);
    }
    if (observed.highestCluster() > status.sequence() || status.lacksItsRun()) {
      int cluster = Math.max(observed.highestCluster(), status.sequence());
      return refuse(intent, status, Reason.STATUS_LOST, statusLost(cluster), now);
    }
    return draft.isSessionCluster() ? decideSession(draft) : decideJob(draft);
  }

  /** Reports a problem, and leaves the recorded job and the child objects exactly as they are. */
  public static Decision refuse(
      Intent intent, FlinkDeploymentStatus status, Reason reason, String message, Instant now) {
    Draft draft = new Draft(intent, status, Observation.of(Map.of(), SessionRole.NONE), now);
    Summary summary = new Summary(Phase.WAITING, Report.of(reason, message));
    return Decisions.of(draft, summary, Children.LEAVE);
  }

  private static Decision decideJob(Draft draft) {
    // 1. Learn what has happened since the last decision.
    RunTracker.track(draft); // Is the job seen, proven, stopped, failed or lost?
    if (RunTracker.tooLittleIsKnown(draft)) {
      // Flink has not been asked yet, as after a restart of the operator, or has missed a poll.
      return Decisions.unchanged(draft);
    }
    MainTracker.track(draft); // Has its main() ended?
    SnapshotRequests.track(draft); // Has a requested snapshot completed or failed?
    Fencing.track(draft); // Is it certain that no task of an ended job still runs?
    Drains.track(draft); // Are its pods wanted off their nodes?
    Hosting.of(draft).track(); // Does a session job's session serve from another cluster?
    StandbyTracker.track(draft); // Could the old version still be brought back at once?
    // A candidate whose main() fails is dropped. One whose pods cannot start, as with a wrong
    // image, waits for as long as it takes, unless it keeps another version from running.
    CandidateTracker.track(draft);
    Watches.track(draft); // Has a new version run well for long enough?
    UndoneVersions.track(draft); // A version that was undone is held back until it changes.
    Goals.forgetObsoleteFailure(draft); // An edit of the spec clears a failed upgrade as well.

    Rescales.track(draft); // Does the load call for another size?

    // 2. Choose a goal, and take every step towards it that can be taken now.
    Goal goal = Goals.choose(draft);
    Summary summary = Lifecycle.advance(draft, goal);
    if (goal instanceof Goal.Start) {
      // No job can start until a person has dealt with a lost node, so that is reported first.
      summary = Fencing.blockedByLostNode(draft).orElse(summary);
    }

    summary = Rescales.describe(draft, goal, summary, () -> JobSummary.of(draft));

    // 3. Make the pods follow.
    Standbys.update(draft, goal);
    Compactions.update(draft, goal); // The old job compacts later while its state is staged.
    ClusterStates.update(draft); // A cluster that no job, candidate or rollback needs is retired.
    // Pods on lost nodes are deleted by force, but never a TaskManager that may still write. Only
    // a person can tell that it does not, by deleting the pod or the node.
    LostNodes.forceOutPods(draft);
    PodRepairs.apply(draft); // A TaskManager that hangs is replaced.
    // An eviction waits for a move that can succeed, or for a batch job, up to
    // upgrade.drainTimeout.
    Drains.releaseEvictions(draft);

    // 4. Take and delete snapshots. They come last so that they never delay the job.
    if (draft.snapshots().areAvailable()) {
      SnapshotRecords.advance(draft); // Nonces, schedules and stops become FlinkStateSnapshots.
      SnapshotRequests.advance(draft); // Flink is asked for those snapshots, one at a time.
      SnapshotHistory.expire(draft); // FlinkStateSnapshots that are too many or too old go.
      Sweeps.advance(draft); // State that nothing needs is deleted from storage.
    }
    // An earlier failure that still holds, such as a dropped upgrade, goes into the conditions.
    return finish(draft, goal, summary);
  }

  private static Decision decideSession(Draft draft) {
    SessionClusters.track(draft); // A cluster whose JobManager has lost its jobs is closed.
    if (SessionClusters.tooLittleIsKnown(draft)) {
      return Decisions.unchanged(draft);
    }
    Drains.track(draft);
    Goal goal = SessionGoals.choose(draft);
    Summary summary = Lifecycle.advance(draft, goal);
    SessionClusters.update(draft); // A cluster that all jobs have left is retired.
    LostNodes.forceOutPods(draft);
    PodRepairs.apply(draft);
    Drains.releaseEvictions(draft);
    return finish(draft, goal, summary);
  }

  private static Decision finish(Draft draft, Goal goal, Summary summary) {
    return Decisions.of(
        draft,
        StandingFailures.applyTo(draft, Drains.describe(draft, goal, summary)),
        Children.MAINTAIN);
  }

  private static Decision decideDeletion(Draft draft, Instant deletedAt) {
    draft.drain().clear();
    Summary summary = Lifecycle.advance(draft, new Goal.Delete(deletedAt));
    Children children = draft.effects().resourceMayGo() ? Children.REMOVE : Children.WIND_DOWN;
    return Decisions.of(draft, summary, children);
  }

  private static String statusLost(int cluster) {
    return "Cluster "
        + cluster
        + " belongs to this resource, but status has no record of it, so Baton cannot tell where the newest state is and touches nothing. Delete the resource and apply it again: it then goes on from the newest state in its checkpoint directory.";
  }
}
