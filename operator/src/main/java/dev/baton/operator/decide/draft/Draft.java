package dev.baton.operator.decide.draft;

import dev.baton.api.config.Policy;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Launch;
import dev.baton.api.status.Progress;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Run;
import dev.baton.api.status.Storage;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Notice;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView.KnownJob;
import dev.baton.operator.observation.Intent;
import dev.baton.operator.observation.MainMethod;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.observation.RevisionView;
import dev.baton.operator.observation.SnapshotsView;
import dev.baton.operator.observation.SubmitterView;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One decision while it is being made: its inputs, the parts of the status as changed so far, and
 * the calls and events that are to follow.
 *
 * <p>Asking whether a deadline has passed also schedules a decision for that deadline, so no
 * timeout can be tested without being woken for.
 */
public final class Draft {
  private final Intent intent;
  private final FlinkDeploymentStatus stored;
  private final Observation observed;
  private final Instant now;

  private final Effects effects = new Effects();
  private final JobDraft job;
  private final CandidateDraft candidate;
  private final StandbyDraft standby;
  private final VersionsDraft versions;
  private final ClustersDraft clusters;
  private final SessionDraft session;
  private final MembershipDraft membership;
  private final DrainDraft drain;
  private final AutoscalingDraft autoscaling;
  private final FailuresDraft failures;
  private final SnapshotsDraft snapshots;

  public Draft(Intent intent, FlinkDeploymentStatus stored, Observation observed, Instant now) {
    this.intent = intent;
    this.stored = stored;
    this.observed = observed;
    this.now = now;
    job = new JobDraft(stored, observed, now, effects);
    clusters = new ClustersDraft(stored, observed);
    candidate = new CandidateDraft(stored.candidate(), job, clusters, effects, observed, now);
    standby = new StandbyDraft(stored.standby(), observed, now);
    versions = new VersionsDraft(stored, intent.generation(), now);
    session = new SessionDraft(stored.session(), observed.sessionRole(), now);
    membership = new MembershipDraft(stored.tenancy());
    drain = new DrainDraft(stored.drain());
    autoscaling = new AutoscalingDraft(stored.autoscaling(), effects);
    failures = new FailuresDraft(stored, intent, membership, drain, effects);
    snapshots = new SnapshotsDraft(stored, observed.snapshotsView() != null);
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

  /** The run's job, if its JobManager answers and knows it. */
  public @Nullable KnownJob flinkJob(Run run) {
    return observed.job(run.attempt());
  }

  /** Null if the revision's record was deleted, so that no pod of it can be created. */
  public @Nullable RevisionView revision(Version version) {
    return observed.revision(version);
  }

  /** The revision at the size that the autoscaler gives a start with that purpose. */
  public @Nullable RevisionView scaledRevision(Version version, Purpose purpose) {
    RevisionView revision = revision(version);
    return revision == null
        ? null
        : autoscaling
            .sizeFor(purpose)
            .map(size -> revision.scaledTo(size.slots()))
            .orElse(revision);
  }

  public boolean hasRevision(Version version) {
    return revision(version) != null;
  }

  /** The revision that the spec names, unless the spec is invalid. */
  public Optional<RevisionView> revisionOfSpec() {
    return Optional.ofNullable(intent.spec()).map(observed::revision);
  }

  // The parts of the status.

  public boolean isSessionCluster() {
    return session.exists();
  }

  public JobDraft job() {
    return job;
  }

  public CandidateDraft candidate() {
    return candidate;
  }

  public StandbyDraft standby() {
    return standby;
  }

  public VersionsDraft versions() {
    return versions;
  }

  public ClustersDraft clusters() {
    return clusters;
  }

  public SessionDraft session() {
    return session;
  }

  /** The cluster that is coming up, be it that of a job's candidate or a session's next one. */
  public NewCluster newCluster() {
    return session.exists() ? session.next() : candidate;
  }

  public MembershipDraft membership() {
    return membership;
  }

  public DrainDraft drain() {
    return drain;
  }

  public AutoscalingDraft autoscaling() {
    return autoscaling;
  }

  public FailuresDraft failures() {
    return failures;
  }

  public SnapshotsDraft snapshots() {
    return snapshots;
  }

  // Questions and transitions that concern several parts.

  /** Whether the old job is being stopped, or the new one is not in Flink yet. */
  public boolean inDowntime() {
    return job.isActive()
        ? !job.run().seen() || (candidate.exists() && job.run().stopping())
        : candidate.isChecked() && !candidate.isBlocked();
  }

  /** Whether the resource is only a check of its spec, and so never runs a job. */
  public boolean onlyChecks() {
    return policy().rollout().checkAgainst() != null && !job.exists();
  }

  /** Whether the job's main() has yet to end, and still has a cluster to talk to. */
  public boolean awaitsMain() {
    return MainMethod.runsOn(job.run()) && clusters.isIn(job.attempt().cluster(), ClusterState.UP);
  }

  /** Makes the standby the candidate. Its submitter has built the job already. */
  public void useStandby(Goal.Start goal) {
    candidate.record(standby.attempt().withPurpose(goal.purpose()), goal.origin(), false);
    candidate.bindSubmitter(Objects.requireNonNull(standby.submitterPod()));
    candidate.markBuilt();
    standby.discard();
  }

  /** Makes the candidate the current job. */
  public void release(
      Launch launch, Storage storage, Progress progress, @Nullable Fallback rollbackTarget) {
    job.replace(candidate.attempt(), launch, storage, progress);
    job.markReleased(rollbackTarget);
    candidate.handOn();
  }

  /**
   * Makes the candidate the current job although it is never submitted, since it has run before.
   */
  public void recordWithoutRelease(Launch launch) {
    job.replace(candidate.attempt(), launch, Storage.of(null, null, null, false), Progress.NONE);
    candidate.handOn();
  }

  /** Records that the job is down on purpose, so that it is not recovered. */
  public void markSuspended() {
    job.markSuspended();
    failures.clearRecovery();
  }

  /** Ending the pods cancels the job, and Flink keeps its checkpoints. */
  public void retireAllClusters() {
    clusters.retire(cluster -> true);
    effects.markJobStopping();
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
}
