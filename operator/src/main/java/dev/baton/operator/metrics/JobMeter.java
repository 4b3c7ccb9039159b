package dev.baton.operator.metrics;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.End;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.JobSize;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Run;
import dev.baton.api.status.Stop;
import dev.baton.api.status.StopMethod;
import dev.baton.api.status.Timeline;
import dev.baton.operator.decide.model.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Counts what happens to one resource, from the statuses that it goes through. */
public final class JobMeter {
  /** How an upgrade ended. */
  enum Result {
    SUCCEEDED,
    FAILED,
    ROLLED_BACK,
    SUPERSEDED
  }

  /** One resource's values at the time of a scrape. */
  record Reading(
      FlinkDeploymentStatus status,
      Optional<Duration> checkpointAge,
      Duration stopped,
      long recoveries,
      long failovers,
      long rollbacks,
      long rescales,
      Map<Result, Long> upgrades) {}

  private final JobMetrics metrics;
  private final IntFunction<Optional<Instant>> newestCheckpoint;
  private final Map<Result, Long> upgrades = new EnumMap<>(Result.class);
  private FlinkDeploymentStatus status;
  private Duration stopped = Duration.ZERO;
  private @Nullable Instant stoppedSince;
  private long recoveries;
  private long failovers;
  private long rollbacks;
  private long rescales;

  JobMeter(
      JobMetrics metrics,
      FlinkDeploymentStatus status,
      IntFunction<Optional<Instant>> newestCheckpoint) {
    this.metrics = metrics;
    this.status = status;
    this.newestCheckpoint = newestCheckpoint;
  }

  /** Counts what has changed between the last status and this one. */
  public synchronized void follow(FlinkDeploymentStatus next, Instant now) {
    countUpgrade(next);
    countRestart(next);
    rescales += Objects.equals(chosen(status), chosen(next)) ? 0 : 1;
    stopped = stopped(now);
    stoppedSince = isDown(next) ? now : null;
    status = next;
  }

  /** Removes the resource's series. */
  public void close() {
    metrics.forget(this);
  }

  synchronized Reading read(Instant now) {
    Run run = status.current();
    // Until a job's first checkpoint, the state that it would lose dates from its start.
    Optional<Duration> age =
        run == null || run.end() != null || run.launch().checkpointing() != Checkpointing.PERIODIC
            ? Optional.empty()
            : newestCheckpoint
                .apply(run.attempt().cluster())
                .or(
                    () ->
                        run.progress().checkpointId() == null
                            ? Optional.of(run.launch().releasedAt())
                            : Optional.empty())
                .map(at -> Duration.between(at, now));
    return new Reading(
        status,
        age,
        stopped(now),
        recoveries,
        failovers,
        rollbacks,
        rescales,
        Map.copyOf(upgrades));
  }

  private Duration stopped(Instant now) {
    return stoppedSince == null || now.isBefore(stoppedSince)
        ? stopped
        : stopped.plus(Duration.between(stoppedSince, now));
  }

  private void countUpgrade(FlinkDeploymentStatus next) {
    Candidate candidate = status.candidate();
    if (candidate != null
        && isUpgrade(candidate.attempt())
        && !same(next.current(), candidate.attempt())
        && (next.candidate() == null
            || next.candidate().attempt().number() != candidate.attempt().number())) {
      count(
          next.upgradeFailure() != null && !next.upgradeFailure().equals(status.upgradeFailure())
              ? Result.FAILED
              : Result.SUPERSEDED);
    }
    Run run = status.current();
    Run after = next.current();
    if (run == null
        || after == null
        || run.progress().provenAt() != null
        || !isUpgrade(run.attempt())) {
      return;
    }
    if (!same(after, run.attempt())) {
      count(
          switch (after.attempt().purpose()) {
            case ROLLBACK, REVERT -> Result.ROLLED_BACK;
            case RECOVERY -> Result.FAILED;
            default -> Result.SUPERSEDED;
          });
    } else if (after.progress().provenAt() != null) {
      count(Result.SUCCEEDED);
      metrics.recordUpgrade(Timeline.of(after));
    }
  }

  private void countRestart(FlinkDeploymentStatus next) {
    Run run = next.current();
    if (run != null && !same(status.current(), run.attempt())) {
      recoveries += run.attempt().purpose() == Purpose.RECOVERY ? 1 : 0;
      rollbacks += run.attempt().purpose().undoes() ? 1 : 0;
    }
    failovers += restarting(next) && !restarting(status) ? 1 : 0;
  }

  private static @Nullable JobSize chosen(FlinkDeploymentStatus status) {
    return status.autoscaling() == null ? null : status.autoscaling().chosen();
  }

  private void count(Result outcome) {
    upgrades.merge(outcome, 1L, Long::sum);
  }

  /** Whether a job that has been started, and is meant to run, processes nothing. */
  private static boolean isDown(FlinkDeploymentStatus status) {
    Run run = status.current();
    if (run == null || status.suspended()) {
      return false;
    }
    End end = run.end();
    if (end != null) {
      return end.outcome() != Outcome.FINISHED;
    }
    Stop stop = run.stopping() ? run.stop() : null;
    boolean starting = run.progress().runningAt() == null && run.progress().provenAt() == null;
    return restarting(status)
        || (stop != null && stop.method() != StopMethod.CHECKPOINT)
        || (starting
            && run.attempt().purpose() != Purpose.START
            && run.attempt().purpose() != Purpose.RESUME);
  }

  private static boolean restarting(FlinkDeploymentStatus status) {
    return Reason.JOB_RESTARTING.text().equals(status.reason())
        || (status.jobStatus() != null && status.jobStatus().state().equals("RESTARTING"));
  }

  private static boolean isUpgrade(Attempt attempt) {
    return attempt.purpose() == Purpose.UPGRADE || attempt.purpose() == Purpose.REDEPLOY;
  }

  private static boolean same(@Nullable Run run, Attempt attempt) {
    return run != null && run.attempt().number() == attempt.number();
  }
}
