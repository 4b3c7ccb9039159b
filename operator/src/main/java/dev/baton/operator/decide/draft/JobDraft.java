package dev.baton.operator.decide.draft;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.End;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.HandledStartRequests;
import dev.baton.api.status.Launch;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Progress;
import dev.baton.api.status.Rescale;
import dev.baton.api.status.Run;
import dev.baton.api.status.Stop;
import dev.baton.api.status.Storage;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.observation.FlinkView.KnownJob;
import dev.baton.operator.observation.MainMethod;
import dev.baton.operator.observation.Observation;
import java.time.Instant;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The last job that was released, and the transitions between its {@link RunState}s. */
public final class JobDraft {
  private final Observation observed;
  private final Instant now;
  private final Effects effects;

  private @Nullable Run run;
  private @Nullable Fallback rollbackTarget;
  private boolean suspended;
  private HandledStartRequests handledRequests;

  JobDraft(FlinkDeploymentStatus stored, Observation observed, Instant now, Effects effects) {
    this.observed = observed;
    this.now = now;
    this.effects = effects;
    run = stored.current();
    rollbackTarget = stored.fallback();
    suspended = stored.suspended();
    handledRequests = stored.actedOnSoFar();
  }

  public RunState state() {
    return RunState.of(run);
  }

  public boolean exists() {
    return run != null;
  }

  public boolean isActive() {
    return state().isActive();
  }

  /** Whether the job is active, and Flink shows all its tasks running. */
  public boolean isHealthy() {
    KnownJob job = isActive() ? inFlink() : null;
    return job != null && job.healthy();
  }

  public boolean hasEnded() {
    return state().hasEnded();
  }

  public boolean endedAs(Outcome outcome) {
    return hasEnded() && end().outcome() == outcome;
  }

  public boolean isSuspended() {
    return suspended;
  }

  /** Whether the job was released on that cluster, even if it has ended since. */
  public boolean runsOn(Cluster cluster) {
    return run != null && run.attempt().cluster() == cluster.number();
  }

  public Run run() {
    return Objects.requireNonNull(run, "No job has been released.");
  }

  public Attempt attempt() {
    return run().attempt();
  }

  /** The job's id in Flink. */
  public String id() {
    return attempt().jobId();
  }

  public Launch launch() {
    return run().launch();
  }

  public Storage storage() {
    return run().storage();
  }

  public End end() {
    return Objects.requireNonNull(run().end(), "The job has not ended.");
  }

  /** What Flink says of the job, if its JobManager answers and knows it. */
  public @Nullable KnownJob inFlink() {
    return observed.job(attempt());
  }

  public boolean canRollBack() {
    return rollbackTarget != null;
  }

  /** The last good run, for as long as the current one can be rolled back to it. */
  public @Nullable Fallback rollbackTarget() {
    return rollbackTarget;
  }

  /** The nonces and initial snapshots that have been used, and so start nothing a second time. */
  public HandledStartRequests handledRequests() {
    return handledRequests;
  }

  public @Nullable Run toStatus() {
    return run;
  }

  // The transitions, in the order in which a job goes through them.

  void replace(Attempt attempt, Launch launch, Storage storage, Progress progress) {
    run = new Run(attempt, launch, storage, progress, null, null, null);
  }

  void markReleased(@Nullable Fallback target) {
    rollbackTarget = target;
    suspended = false;
  }

  public void recordHandledRequests(HandledStartRequests requests) {
    handledRequests = requests;
  }

  /** Flink shows the job for the first time. */
  public void markSeen() {
    changeProgress(progress -> progress.withSeenAt(now));
  }

  /** The job's tasks run for the first time, which ends the downtime. */
  public void markTasksRunning() {
    changeProgress(progress -> progress.withRunningAt(now));
  }

  /** The tasks have failed before any checkpoint, so the downtime has not ended after all. */
  public void markTasksFailed() {
    changeProgress(progress -> progress.withRunningAt(null));
  }

  /** A job may commit output with a checkpoint, so from then on it is never rolled back. */
  public void markProven(@Nullable Long checkpointId) {
    changeProgress(
        progress ->
            progress
                .withProvenAt(Objects.requireNonNullElse(progress.provenAt(), now))
                .withCheckpointId(checkpointId));
    ruleOutRollback();
  }

  public void ruleOutRollback() {
    rollbackTarget = null;
  }

  public void recordStorage(Storage storage) {
    run = run().withStorage(storage);
  }

  public void recordRescale(Rescale rescale) {
    run = run().withRescale(rescale);
  }

  public void finishRescale(Version version) {
    run = run().rescaledTo(version);
  }

  public void requestStop(Stop stop) {
    run = run().withStop(stop);
    effects.markJobStopping();
  }

  /** Closes a stop request that has failed or is no longer wanted. The job runs on. */
  public void closeStop(Stop stop) {
    run = run().withStop(stop.withClosedAt(now));
  }

  /** Once the stop that they were for is called off, the next one is tried without a back-off. */
  public void forgetFailedSavepoints() {
    Stop stop = isActive() ? run().stop() : null;
    if (stop != null && !stop.underWay()) {
      run = run().withStop(stop.withSetback(null));
    }
  }

  public void recordEnd(End end) {
    run = run().withEnd(end);
    if (end.outcome() == Outcome.STOPPED) {
      effects.markJobStopping();
    }
  }

  public void markFenced() {
    run = run().withEnd(end().withFenced(true));
  }

  void markSuspended() {
    suspended = true;
  }

  // The transitions of the job's main().

  /** {@link MainMethod} says what this means before and after the job's end. */
  public void recordMainBusy(boolean busy) {
    changeProgress(progress -> progress.withMainBusy(busy));
  }

  public void markMainEnded() {
    changeProgress(progress -> progress.withMainEnded(true));
  }

  public void recordMainWarning(String warning) {
    changeProgress(progress -> progress.withWarning(warning));
  }

  /** Records that main() tried to execute a further job, which the submitter refused. */
  public void recordRefusedJob(String message) {
    changeProgress(progress -> progress.withLeftOut(message));
  }

  private void changeProgress(UnaryOperator<Progress> change) {
    run = run().withProgress(change.apply(run().progress()));
  }
}
