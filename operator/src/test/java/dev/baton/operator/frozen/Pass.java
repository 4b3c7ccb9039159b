package dev.baton.operator.frozen;

import dev.baton.api.config.Policy;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.HandledStartRequests;
import dev.baton.api.status.Retention;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.Run;
import dev.baton.api.status.Session;
import dev.baton.api.status.SessionMembership;
import dev.baton.api.status.SnapshotsStatus;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Notice;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.Intent;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.observation.SnapshotsView;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One decision in the making: its inputs, the records as changed so far, and its outputs. */
final class Pass {
  final Intent intent;
  final Policy policy;
  final FlinkDeploymentStatus before;
  final Observation seen;
  final Instant now;

  int sequence;
  final List<Cluster> clusters;
  @Nullable Candidate candidate;
  @Nullable Run current;
  @Nullable Fallback fallback;
  @Nullable RetryState upgradeFailure;
  @Nullable RetryState recoveryFailure;
  boolean suspended;
  @Nullable Session session;
  @Nullable SessionMembership tenancy;
  @Nullable SnapshotsStatus snapshots;
  @Nullable Retention retention;
  HandledStartRequests actedOn;

  /** Whether this pass still wants the current job stopped. */
  boolean stopWanted;

  boolean awaitsTurn;

  final List<Action> actions = new ArrayList<>();
  final List<Notice> notices = new ArrayList<>();
  @Nullable Instant wakeAt;

  Pass(Intent intent, FlinkDeploymentStatus status, Observation seen, Instant now) {
    this.intent = intent;
    this.policy = intent.policy();
    this.before = status;
    this.seen = seen;
    this.now = now;
    sequence = status.sequence();
    clusters = new ArrayList<>(status.clusters());
    candidate = status.candidate();
    current = status.current();
    fallback = status.fallback();
    recoveryFailure = status.recoveryFailure();
    suspended = status.suspended();
    session = status.session();
    tenancy = status.tenancy();
    snapshots = status.snapshots();
    retention = status.retention();
    actedOn = status.actedOnSoFar();
    // A failure says nothing about a spec that has been edited since.
    RetryState failure = status.upgradeFailure();
    upgradeFailure =
        failure != null && failure.generation() == intent.generation() ? failure : null;
  }

  /** Whether the deadline has passed. If not, the decision is made again when it does. */
  boolean reached(Instant deadline) {
    if (!now.isBefore(deadline)) {
      return true;
    }
    if (wakeAt == null || deadline.isBefore(wakeAt)) {
      wakeAt = deadline;
    }
    return false;
  }

  boolean elapsed(Instant since, Duration duration) {
    return reached(since.plus(duration));
  }

  void act(Action action) {
    actions.add(action);
    elapsed(now, Patience.REPEAT);
  }

  /** For a write that a watch reports, so that only its failure needs a deadline. */
  void write(Action.ToSnapshot action) {
    actions.add(action);
    elapsed(now, Patience.BLIP);
  }

  SnapshotsView snapshotsView() {
    return Objects.requireNonNullElse(seen.snapshotsView(), SnapshotsView.EMPTY);
  }

  /**
   * Whether the old job is being stopped or the new one is not yet in Flink, so that all else
   * waits.
   */
  boolean inDowntime() {
    Run live = live();
    if (live != null) {
      return live.progress().seenAt() == null || (candidate != null && live.stopping());
    }
    return candidate != null && candidate.checkedAt() != null && candidate.obstacle() == null;
  }

  void tell(String reason, String message) {
    notices.add(new Notice(false, reason, message));
  }

  void warn(String reason, String message) {
    notices.add(new Notice(true, reason, message));
  }

  /** The current run, unless it has ended. */
  @Nullable Run live() {
    return current != null && current.end() == null ? current : null;
  }

  ClusterView cluster(Attempt attempt) {
    return seen.cluster(attempt.cluster());
  }

  /** The run's job, if its JobManager answers and knows it. */
  FlinkView.@Nullable KnownJob job(Run run) {
    return cluster(run.attempt()).flink() instanceof FlinkView.KnownJob job
            && job.jobId().equals(run.attempt().jobId())
        ? job
        : null;
  }

  boolean healthy(Run run) {
    FlinkView.KnownJob job = job(run);
    return run.end() == null && job != null && job.healthy();
  }
}
