package dev.baton.operator.frozen;

import dev.baton.api.status.Candidate;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.End;
import dev.baton.api.status.JobStatus;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.ReconciliationStatus;
import dev.baton.api.status.Run;
import dev.baton.api.status.Session;
import dev.baton.api.status.SessionClusterRef;
import dev.baton.api.status.StoredSnapshot;
import dev.baton.api.status.TaskManagers;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.RevisionView;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Derives the fields of status that the Apache operator has too. Nothing in Baton reads them. */
record ApacheStatus(Pass pass, Report report) {

  private static final String RECONCILING = "RECONCILING";

  @Nullable JobStatus jobStatus() {
    Run run = pass.current;
    JobStatus last = pass.before.jobStatus();
    if (run == null) {
      return last;
    }
    String state = state(run);
    String jobId = run.attempt().jobId();
    boolean unchanged = last != null && state.equals(last.state()) && jobId.equals(last.jobId());
    StoredSnapshot source = run.launch().restoredFrom();
    String savepoint = run.end() == null ? null : run.end().savepoint();
    return new JobStatus(
        state,
        jobId,
        run.launch().jobName(),
        millis(run.launch().releasedAt()),
        last != null && unchanged ? last.updateTime() : millis(pass.now),
        savepoint != null || source == null ? savepoint : source.path());
  }

  private String state(Run run) {
    End end = run.end();
    if (end == null) {
      FlinkView.KnownJob job = pass.job(run);
      return job == null ? RECONCILING : job.state();
    }
    return switch (end.outcome()) {
      case STOPPED, CANCELLED -> end.savepoint() == null ? "CANCELED" : "FINISHED";
      case FINISHED -> "FINISHED";
      case FAILED -> "FAILED";
      case LOST -> RECONCILING;
    };
  }

  String lifecycleState() {
    if (pass.intent.deletedAt() != null) {
      return "DELETING";
    }
    if (report.reason() == Reason.SUSPENDED) {
      return "SUSPENDED";
    }
    boolean up = pass.session != null ? !pass.session.open().isEmpty() : pass.live() != null;
    String reconciliation = reconciliationStatus().state();
    if (report.stalled() && !up) {
      return "FAILED";
    }
    if (pass.sequence == 0) {
      return "CREATED";
    }
    if (!reconciliation.equals("DEPLOYED")) {
      return reconciliation;
    }
    return report.ready()
            || (up && (pass.current == null || pass.current.progress().provenAt() != null))
        ? "STABLE"
        : "DEPLOYED";
  }

  ReconciliationStatus reconciliationStatus() {
    Candidate candidate = pass.candidate;
    if (candidate != null && candidate.attempt().purpose() == Purpose.ROLLBACK) {
      return new ReconciliationStatus("ROLLING_BACK");
    }
    if (report.reason() == Reason.ROLLED_BACK) {
      return new ReconciliationStatus("ROLLED_BACK");
    }
    return new ReconciliationStatus(report.ready() || specInPlace() ? "DEPLOYED" : "UPGRADING");
  }

  private boolean specInPlace() {
    Session session = pass.session;
    if (pass.intent.spec() == null || pass.policy.suspended()) {
      return false;
    }
    return session == null
        ? Goals.asked(pass) == null
        : session.next() == null && session.open().size() == 1 && pass.upgradeFailure == null;
  }

  @Nullable String jobManagerDeploymentStatus() {
    Cluster cluster = serving();
    if (cluster == null) {
      return "MISSING";
    }
    ClusterView view = pass.seen.cluster(cluster.number());
    String last = pass.before.jobManagerDeploymentStatus();
    if (view.flink() != null && !(view.flink() instanceof FlinkView.Silent)) {
      return "READY";
    }
    if (view.problem() != null) {
      return "ERROR";
    }
    boolean unasked =
        view.flink() == null
            && (view.jobManagerProcess() != null || pass.seen.clusters().isEmpty());
    if (unasked && "READY".equals(last)) {
      return last;
    }
    return view.jobManagerProcess() == null ? "DEPLOYING" : "DEPLOYED_NOT_READY";
  }

  @Nullable TaskManagers taskManagers() {
    Cluster cluster = serving();
    if (cluster == null) {
      return TaskManagers.of(0, pass.intent.uid(), 0);
    }
    SessionClusterRef host = cluster.host();
    if (host != null) {
      return TaskManagers.of(
          Objects.requireNonNullElse(cluster.slots(), 0), host.uid(), host.cluster());
    }
    RevisionView revision = pass.seen.revisions().get(cluster.revision());
    if (cluster.taskManagers() != null) {
      return TaskManagers.of(cluster.taskManagers(), pass.intent.uid(), cluster.number());
    }
    return revision == null
        ? pass.before.taskManager()
        : TaskManagers.of(revision.taskManagers(), pass.intent.uid(), cluster.number());
  }

  /** The cluster that has the job or, if none does, the one that is to have it. */
  private @Nullable Cluster serving() {
    Integer number =
        pass.session != null
            ? pass.session.serving()
            : pass.current == null ? null : Integer.valueOf(pass.current.attempt().cluster());
    List<Cluster> up =
        pass.clusters.stream().filter(cluster -> cluster.state() == ClusterState.UP).toList();
    return up.stream()
        .filter(cluster -> Objects.equals(number, cluster.number()))
        .findFirst()
        .or(() -> up.stream().findFirst())
        .orElse(null);
  }

  private static String millis(Instant time) {
    return Long.toString(time.toEpochMilli());
  }
}
