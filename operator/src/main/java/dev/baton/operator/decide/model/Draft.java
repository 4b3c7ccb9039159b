package dev.baton.operator.decide.model;

import dev.baton.api.config.Policy;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.CompletedSnapshot;
import dev.baton.api.status.End;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.HandledStartRequests;
import dev.baton.api.status.Launch;
import dev.baton.api.status.Origin;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.PendingSnapshotResource;
import dev.baton.api.status.Progress;
import dev.baton.api.status.Rescale;
import dev.baton.api.status.Retention;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.Run;
import dev.baton.api.status.Session;
import dev.baton.api.status.SessionMembership;
import dev.baton.api.status.SnapshotOperation;
import dev.baton.api.status.SnapshotTriggerType;
import dev.baton.api.status.SnapshotsStatus;
import dev.baton.api.status.StartProblem;
import dev.baton.api.status.Stop;
import dev.baton.api.status.Storage;
import dev.baton.api.status.Version;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView.KnownJob;
import dev.baton.operator.observation.Intent;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.observation.RevisionView;
import dev.baton.operator.observation.SnapshotsView;
import dev.baton.operator.observation.SubmitterView;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One decision in the making: its inputs, the status as changed so far, and the calls and events
 * that are to follow. The status changes only through the transitions that are named here.
 *
 * <p>Asking whether a deadline has passed also schedules a decision for that deadline, so no
 * timeout can be tested without being woken for.
 */
public final class Draft {
  /** This bounds the status while the API server refuses to create FlinkStateSnapshots. */
  private static final int MOST_UNLISTED = 10;

  private final Intent intent;
  private final FlinkDeploymentStatus stored;
  private final Observation observed;
  private final Instant now;
  private final Effects effects = new Effects();

  private int sequence;
  private List<Cluster> clusters;
  private @Nullable Candidate candidate;
  private boolean justChecked;
  private @Nullable RestorePoint restorePoint;
  private @Nullable Run run;
  private @Nullable Fallback rollbackTarget;
  private @Nullable RetryState upgradeFailure;
  private @Nullable RetryState recoveryFailure;
  private boolean suspended;
  private @Nullable Session session;
  private @Nullable SessionMembership tenancy;
  private @Nullable SnapshotsStatus snapshots;
  private @Nullable Retention retention;
  private HandledStartRequests actedOn;
  private boolean awaitsTurn;
  private boolean removable;

  public Draft(Intent intent, FlinkDeploymentStatus stored, Observation observed, Instant now) {
    this.intent = intent;
    this.stored = stored;
    this.observed = observed;
    this.now = now;
    sequence = stored.sequence();
    clusters = List.copyOf(stored.clusters());
    candidate = stored.candidate();
    run = stored.current();
    rollbackTarget = stored.fallback();
    recoveryFailure = stored.recoveryFailure();
    suspended = stored.suspended();
    session = stored.session();
    tenancy = stored.tenancy();
    snapshots = stored.snapshots();
    retention = stored.retention();
    actedOn = stored.actedOnSoFar();
    // A failure says nothing about a spec that has been edited since.
    RetryState failure = stored.upgradeFailure();
    upgradeFailure =
        failure != null && failure.generation() == intent.generation() ? failure : null;
  }

  // The inputs.

  public Intent intent() {
    return intent;
  }

  public Policy policy() {
    return intent.policy();
  }

  public boolean deleted() {
    return intent.deletedAt() != null;
  }

  /** The status that this decision began with. */
  public FlinkDeploymentStatus stored() {
    return stored;
  }

  public Observation observed() {
    return observed;
  }

  public ClusterView clusterView(Attempt attempt) {
    return observed.cluster(attempt.cluster());
  }

  public SubmitterView submitterView(Attempt attempt) {
    return observed.submitter(attempt.number());
  }

  public SnapshotsView snapshotsView() {
    return Objects.requireNonNullElse(observed.snapshotsView(), SnapshotsView.EMPTY);
  }

  /** Null if the revision's record was deleted, so that no pod of it can be created. */
  public @Nullable RevisionView revision(Version version) {
    return observed.revisions().get(version.revision());
  }

  /** The run's job, if its JobManager answers and knows it. */
  public @Nullable KnownJob flinkJob(Run of) {
    return clusterView(of.attempt()).flink() instanceof KnownJob job
            && job.jobId().equals(of.attempt().jobId())
        ? job
        : null;
  }

  // Time.

  public Instant now() {
    return now;
  }

  /** Whether the deadline has passed. If not, the decision is made again when it does. */
  public boolean reached(Instant deadline) {
    if (now.isBefore(deadline)) {
      effects.wakeBy(deadline);
      return false;
    }
    return true;
  }

  public boolean elapsed(Instant since, Duration duration) {
    return reached(since.plus(duration));
  }

  public void decideAgainIn(Duration delay) {
    effects.wakeBy(now.plus(delay));
  }

  // Calls and events.

  public Effects effects() {
    return effects;
  }

  /** Makes a call, and decides again soon in case it has no effect. */
  public void send(Action action) {
    effects.add(action);
    decideAgainIn(Timeouts.RESEND);
  }

  /** Writes to a FlinkStateSnapshot. A watch reports success, so only failure needs a deadline. */
  public void write(Action.ToSnapshot action) {
    effects.add(action);
    decideAgainIn(Timeouts.SHORT_OUTAGE);
  }

  public void inform(String reason, String message) {
    effects.add(new Notice(false, reason, message));
  }

  public void warn(String reason, String message) {
    effects.add(new Notice(true, reason, message));
  }

  // The current run.

  public RunState runState() {
    return RunState.of(run);
  }

  public boolean hasRun() {
    return run != null;
  }

  public boolean jobActive() {
    return runState().isActive();
  }

  /** Whether the job is active, and Flink shows all its tasks running. */
  public boolean jobHealthy() {
    KnownJob job = jobActive() ? flinkJob(run()) : null;
    return job != null && job.healthy();
  }

  public boolean jobEndedAs(Outcome outcome) {
    return runState().hasEnded() && end().outcome() == outcome;
  }

  /** Whether the old job is being stopped, or the new one is not in Flink yet. */
  public boolean inDowntime() {
    if (jobActive()) {
      return run().progress().seenAt() == null || (hasCandidate() && run().stopping());
    }
    return candidateState() == CandidateState.CHECKED && candidate().obstacle() == null;
  }

  public Run run() {
    return Objects.requireNonNull(run, "No job has been released.");
  }

  public End end() {
    return Objects.requireNonNull(run().end(), "The job has not ended.");
  }

  public void recordProgress(Progress progress) {
    run = run().withProgress(progress);
  }

  public void recordStorage(Storage storage) {
    run = run().withStorage(storage);
  }

  /** A job may commit output with a checkpoint, so from then on it is never rolled back. */
  public void markProven(@Nullable Long checkpointId) {
    Progress progress = run().progress();
    recordProgress(
        progress
            .withProvenAt(Objects.requireNonNullElse(progress.provenAt(), now))
            .withCheckpointId(checkpointId));
    ruleOutRollback();
  }

  public void recordRescale(Rescale rescale) {
    run = run().withRescale(rescale);
  }

  public void finishRescale(Version version) {
    run = run().rescaledTo(version);
  }

  public void requestStop(Stop stop) {
    run = run().withStop(stop);
    effects.interruptJob();
  }

  /** Closes a stop request that has failed or is no longer wanted. The job runs on. */
  public void closeStop(Stop stop) {
    run = run().withStop(stop.withClosedAt(now));
  }

  public void endRun(End end) {
    run = run().withEnd(end);
    if (end.outcome() == Outcome.STOPPED) {
      effects.interruptJob();
    }
  }

  public void markFenced() {
    run = run().withEnd(end().withFenced(true));
  }

  public boolean suspended() {
    return suspended;
  }

  public void markSuspended() {
    suspended = true;
    clearRecoveryFailure();
  }

  /** The last good run, for as long as the current one can be rolled back to it. */
  public @Nullable Fallback rollbackTarget() {
    return rollbackTarget;
  }

  public void ruleOutRollback() {
    rollbackTarget = null;
  }

  /** The nonces and initial snapshots that have been used, and so start nothing a second time. */
  public HandledStartRequests actedOn() {
    return actedOn;
  }

  public void recordActedOn(HandledStartRequests actedOn) {
    this.actedOn = actedOn;
  }

  // The candidate.

  public CandidateState candidateState() {
    return CandidateState.of(candidate);
  }

  public boolean hasCandidate() {
    return candidate != null;
  }

  public boolean hasCandidateFor(Goal.Start goal) {
    return candidate != null
        && candidate.attempt().version().equals(goal.version())
        && candidate.attempt().purpose() == goal.purpose();
  }

  public Candidate candidate() {
    return Objects.requireNonNull(candidate, "There is no candidate.");
  }

  public void recordCandidate(Attempt attempt, Origin origin, boolean recreate) {
    candidate = new Candidate(attempt, origin, recreate, now, null, null, null, null);
  }

  public void bindSubmitter(String podUid) {
    candidate = candidate().withSubmitterPod(podUid);
  }

  public void markBuilt() {
    candidate = candidate().withBuiltAt(now);
  }

  public void blockCandidate(StartProblem obstacle) {
    candidate = candidate().withObstacle(obstacle);
  }

  public void unblockCandidate() {
    candidate = candidate().withObstacle(null);
    restartCandidateTimeout();
  }

  public void restartCandidateTimeout() {
    candidate = candidate().withWaitingSince(now);
  }

  /** The candidate has to be checked again, against the state that it now starts from. */
  public void changeOrigin(Origin origin) {
    candidate = candidate().withOrigin(origin).withCheckedAt(null);
  }

  public void changeStrategy(boolean recreate) {
    candidate = candidate().withRecreate(recreate);
    unblockCandidate();
  }

  public void markChecked() {
    candidate = candidate().withCheckedAt(now);
    justChecked = true;
  }

  /** Whether the candidate had passed its checks before this decision. */
  public boolean checkedEarlier() {
    return candidateState() == CandidateState.CHECKED && !justChecked;
  }

  /** Holds the state that was found for the candidate. Only its release stores it. */
  public void markLocated(RestorePoint point) {
    restorePoint = point;
  }

  public RestorePoint restorePoint() {
    return Objects.requireNonNull(restorePoint, "The state has not been located.");
  }

  public void discardCandidate() {
    candidate = null;
  }

  /** Makes the candidate the current run. */
  public void release(Launch launch, Storage storage, Progress progress, @Nullable Fallback back) {
    run = new Run(candidate().attempt(), launch, storage, progress, null, null, null);
    candidate = null;
    rollbackTarget = back;
    suspended = false;
  }

  /**
   * Makes the candidate the current run although its job is never sent, since it has run before.
   */
  public void recordWithoutRelease(Launch launch) {
    Storage none = Storage.of(null, null, null, false);
    run = new Run(candidate().attempt(), launch, none, Progress.NONE, null, null, null);
    candidate = null;
  }

  public boolean awaitsTurn() {
    return awaitsTurn;
  }

  public void markAwaitingTurn() {
    awaitsTurn = true;
  }

  // Failures.

  /** Why the spec's version is not in place. */
  public @Nullable RetryState upgradeFailure() {
    return upgradeFailure;
  }

  public void recordUpgradeFailure(RetryState failure) {
    upgradeFailure = failure;
  }

  public void clearUpgradeFailure() {
    upgradeFailure = null;
  }

  /** Why the running version last went down, or did not come back. */
  public @Nullable RetryState recoveryFailure() {
    return recoveryFailure;
  }

  public void recordRecoveryFailure(RetryState failure) {
    recoveryFailure = failure;
  }

  public void clearRecoveryFailure() {
    recoveryFailure = null;
  }

  // Clusters and sessions.

  /** The last number that an attempt or a cluster was given. */
  public int sequence() {
    return sequence;
  }

  public int takeNextNumber() {
    return ++sequence;
  }

  public List<Cluster> clusters() {
    return clusters;
  }

  public Optional<Cluster> cluster(int number) {
    return clusters.stream().filter(cluster -> cluster.number() == number).findFirst();
  }

  public boolean isClusterOfRun(Cluster cluster) {
    return run != null && run.attempt().cluster() == cluster.number();
  }

  public void addCluster(Cluster cluster) {
    clusters = Stream.concat(clusters.stream(), Stream.of(cluster)).toList();
  }

  public void changeClusters(UnaryOperator<Cluster> change) {
    clusters = clusters.stream().map(change).toList();
  }

  public void changeCluster(int number, UnaryOperator<Cluster> change) {
    changeClusters(cluster -> cluster.number() == number ? change.apply(cluster) : cluster);
  }

  /** Ending the pods cancels the job, and Flink keeps its checkpoints. */
  public void retireAllClusters() {
    changeClusters(cluster -> cluster.withState(ClusterState.RETIRED));
    effects.interruptJob();
  }

  /** Forgets the retired clusters of which no pod is left, except those that are still needed. */
  public void forgetGoneClusters(Predicate<Cluster> needed) {
    clusters =
        clusters.stream()
            .filter(
                cluster ->
                    cluster.state() != ClusterState.RETIRED
                        || !observed.cluster(cluster.number()).gone()
                        || needed.test(cluster))
            .toList();
  }

  /** Whether the deleted resource may go. */
  public boolean removable() {
    return removable;
  }

  public void markRemovable() {
    removable = true;
  }

  /** Null unless the resource is a session cluster. */
  public @Nullable Session session() {
    return session;
  }

  public void recordSession(Session session) {
    this.session = session;
  }

  /** Null unless the resource is a session job. */
  public @Nullable SessionMembership tenancy() {
    return tenancy;
  }

  public void recordTenancy(SessionMembership tenancy) {
    this.tenancy = tenancy;
  }

  /** Why a session job could not move to its session's new cluster. */
  public @Nullable RetryState moveFailure() {
    return tenancy == null ? null : tenancy.moveFailure();
  }

  public void recordMoveFailure(RetryState failure) {
    tenancy = Objects.requireNonNull(tenancy).withMoveFailure(failure);
    warn("MoveFailed", failure.message());
  }

  // Snapshots.

  public @Nullable SnapshotsStatus snapshots() {
    return snapshots;
  }

  public void recordSnapshots(SnapshotsStatus snapshots) {
    this.snapshots = snapshots;
  }

  /** The requested snapshot that Flink may be working on. */
  public @Nullable SnapshotOperation snapshotInProgress() {
    SnapshotOperation take = snapshots == null ? null : snapshots.take();
    return take != null && take.underWay() ? take : null;
  }

  /** Records that a FlinkStateSnapshot is to be created, for a snapshot that is due or taken. */
  public void listSnapshot(
      SnapshotTriggerType occasion, boolean savepoint, @Nullable CompletedSnapshot taken) {
    if (snapshots != null && observed.snapshotsView() != null) {
      List<PendingSnapshotResource> unlisted = new ArrayList<>(snapshots.unlisted());
      unlisted.add(new PendingSnapshotResource(snapshots.serial() + 1, occasion, savepoint, taken));
      snapshots =
          new SnapshotsStatus(
              snapshots.requests(),
              snapshots.serial() + 1,
              unlisted.subList(Math.max(0, unlisted.size() - MOST_UNLISTED), unlisted.size()),
              snapshots.take());
    }
  }

  public @Nullable Retention retention() {
    return retention;
  }

  public void recordRetention(Retention retention) {
    this.retention = retention;
  }
}
