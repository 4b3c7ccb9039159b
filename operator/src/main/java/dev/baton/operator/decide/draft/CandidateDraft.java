package dev.baton.operator.decide.draft;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.Origin;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.StagedState;
import dev.baton.api.status.StartProblem;
import dev.baton.api.status.StopMethod;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.BuiltJob;
import dev.baton.operator.decide.model.CandidateState;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Ids;
import dev.baton.operator.decide.model.RestorePoint;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.observation.SubmitterView;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The job that is being prepared, and the transitions between its {@link CandidateState}s. */
public final class CandidateDraft implements NewCluster {
  private final JobDraft oldJob;
  private final ClustersDraft clusters;
  private final Effects effects;
  private final Observation observed;
  private final Instant now;

  private @Nullable Candidate candidate;
  private boolean justChecked;
  private @Nullable RestorePoint restorePoint;

  CandidateDraft(
      @Nullable Candidate stored,
      JobDraft oldJob,
      ClustersDraft clusters,
      Effects effects,
      Observation observed,
      Instant now) {
    this.clusters = clusters;
    this.effects = effects;
    this.candidate = stored;
    this.oldJob = oldJob;
    this.observed = observed;
    this.now = now;
  }

  public CandidateState state() {
    return CandidateState.of(candidate);
  }

  @Override
  public boolean exists() {
    return candidate != null;
  }

  public boolean isChecked() {
    return state() == CandidateState.CHECKED;
  }

  /** Whether the candidate had passed its checks before this decision. */
  public boolean checkedEarlier() {
    return isChecked() && !justChecked;
  }

  @Override
  public Start goal() {
    return new Start(attempt().version(), attempt().purpose(), origin());
  }

  /** Another origin needs no other pods, so it is not compared. */
  @Override
  public boolean isFor(Goal goal) {
    return exists()
        && goal instanceof Start start
        && attempt().version().equals(start.version())
        && attempt().purpose() == start.purpose();
  }

  public Attempt attempt() {
    return get().attempt();
  }

  public Origin origin() {
    return get().origin();
  }

  @Override
  public int cluster() {
    return attempt().cluster();
  }

  /** Whether its cluster was created for it. A rollback may use the last good run's instead. */
  public boolean hasNewCluster() {
    return cluster() == attempt().number();
  }

  /** Whether it grows on the cluster of the job that it replaces. */
  public boolean keepsCluster() {
    return exists() && get().keepsCluster();
  }

  /** The TaskManagers that such a cluster had before. */
  public int taskManagersBefore() {
    return Objects.requireNonNull(get().taskManagersBefore());
  }

  @Override
  public boolean recreate() {
    return get().recreate();
  }

  @Override
  public boolean hasCostDowntime() {
    return recreate() && isChecked() && oldJob.endedAs(Outcome.STOPPED);
  }

  @Override
  public Instant waitingSince() {
    return get().waitingSince();
  }

  @Override
  public @Nullable StartProblem startProblem() {
    return get().obstacle();
  }

  /** The UID of the one pod that may submit its job, once that pod has been seen. */
  public @Nullable String submitterPod() {
    return get().submitterPod();
  }

  public @Nullable Instant builtAt() {
    return get().builtAt();
  }

  public @Nullable StagedState stagedState() {
    return get().stagedState();
  }

  public boolean hasPurpose(Purpose purpose) {
    return exists() && attempt().purpose() == purpose;
  }

  /** Whether main() has built the job, and the submitter holds it now. */
  public boolean isHoldingJob() {
    return BuiltJob.heldBy(submitter()).isPresent();
  }

  /** The job that the submitter holds. Only the steps after BuildJob may ask for it. */
  public BuiltJob builtJob() {
    return BuiltJob.heldBy(submitter()).orElseThrow();
  }

  public RestorePoint restorePoint() {
    return Objects.requireNonNull(restorePoint, "The state has not been located.");
  }

  public @Nullable Candidate toStatus() {
    return candidate;
  }

  // The transitions, in the order in which a candidate goes through them.

  public void record(Attempt attempt, Origin origin, boolean recreate) {
    candidate = new Candidate(attempt, origin, recreate, now, null, null, null, null, null, null);
  }

  /** Gives the old job's cluster more TaskManagers, for as long as this candidate exists. */
  public void growCluster(int from, int to) {
    candidate = get().withTaskManagersBefore(from);
    clusters.resize(cluster(), to);
  }

  public void bindSubmitter(String podUid) {
    candidate = get().withSubmitterPod(podUid);
  }

  @Override
  public void block(StartProblem problem) {
    candidate = get().withObstacle(problem);
  }

  @Override
  public void unblock() {
    candidate = get().withObstacle(null);
    restartTimeout();
  }

  public void restartTimeout() {
    candidate = get().withWaitingSince(now);
  }

  @Override
  public void changeStrategy(boolean recreate) {
    candidate = get().withRecreate(recreate);
    unblock();
  }

  /** The candidate has to be checked again, against the state that it now starts from. */
  public void changeOrigin(Origin origin) {
    candidate = get().withOrigin(origin).withCheckedAt(null);
  }

  public void markBuilt() {
    candidate = get().withBuiltAt(now);
  }

  /** Records that its state is being staged, and returns since when. */
  public Instant markStaging(@Nullable StopMethod quickestStop) {
    StagedState staged = stagedState();
    Instant since = staged == null ? now : staged.since();
    candidate = get().withStagedState(new StagedState(since, null, quickestStop));
    return since;
  }

  public void markStaged(long bytes) {
    StagedState staged = Objects.requireNonNull(stagedState());
    candidate =
        get().withStagedState(new StagedState(staged.since(), bytes, staged.quickestStop()));
  }

  public void changeQuickestStop(StopMethod method) {
    StagedState staged = Objects.requireNonNull(stagedState());
    candidate = get().withStagedState(new StagedState(staged.since(), staged.bytes(), method));
  }

  public void markChecked() {
    candidate = get().withCheckedAt(now);
    justChecked = true;
  }

  /** Holds the state that was found for the candidate. Only its release stores it. */
  public void markLocated(RestorePoint point) {
    restorePoint = point;
  }

  /** It has become the current job. */
  void handOn() {
    candidate = null;
  }

  @Override
  public void discard() {
    if (keepsCluster()) {
      clusters.resize(cluster(), taskManagersBefore());
      if (builtAt() != null && oldJob.isActive()) {
        // Without its TaskManagers the warm-up would not end, and hold slots that the job may need.
        effects.add(new Action.Cancel(cluster(), Ids.warmUp(attempt().jobId())));
      }
    }
    candidate = null;
  }

  private SubmitterView submitter() {
    return observed.submitter(attempt().number());
  }

  private Candidate get() {
    return Objects.requireNonNull(candidate, "There is no candidate.");
  }
}
