package dev.baton.operator.decide.status;

import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.End;
import dev.baton.api.status.JobStatus;
import dev.baton.api.status.ReconciliationStatus;
import dev.baton.api.status.Run;
import dev.baton.api.status.Session;
import dev.baton.api.status.SessionClusterRef;
import dev.baton.api.status.StoredSnapshot;
import dev.baton.api.status.TaskManagers;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.goal.Goals;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.FlinkView.KnownJob;
import dev.baton.operator.observation.RevisionView;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Derives the fields of status that the Apache operator has too. */
record ApacheStatus(Draft draft, Report report) {

  private static final String RECONCILING = "RECONCILING";

  @Nullable JobStatus jobStatus() {
    JobStatus last = draft.stored().jobStatus();
    if (!draft.job().exists()) {
      return last;
    }
    Run run = draft.job().run();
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
        last != null && unchanged ? last.updateTime() : millis(draft.now()),
        savepoint != null || source == null ? savepoint : source.path());
  }

  private String state(Run run) {
    End end = run.end();
    if (end == null) {
      KnownJob job = draft.flinkJob(run);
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
    if (draft.deleted()) {
      return "DELETING";
    }
    if (report.reason() == Reason.SUSPENDED) {
      return "SUSPENDED";
    }
    boolean up =
        draft.isSessionCluster() ? !draft.session().open().isEmpty() : draft.job().isActive();
    String reconciliation = reconciliationStatus().state();
    if (report.stalled() && !up) {
      return "FAILED";
    }
    if (draft.clusters().lastNumber() == 0) {
      return "CREATED";
    }
    if (!reconciliation.equals("DEPLOYED")) {
      return reconciliation;
    }
    return report.ready() || (up && (!draft.job().exists() || draft.job().run().proven()))
        ? "STABLE"
        : "DEPLOYED";
  }

  ReconciliationStatus reconciliationStatus() {
    if (draft.candidate().exists() && draft.candidate().attempt().purpose().undoes()) {
      return new ReconciliationStatus("ROLLING_BACK");
    }
    if (report.reason() == Reason.ROLLED_BACK) {
      return new ReconciliationStatus("ROLLED_BACK");
    }
    return new ReconciliationStatus(report.ready() || specInPlace() ? "DEPLOYED" : "UPGRADING");
  }

  private boolean specInPlace() {
    Session session = draft.session().toStatus();
    if (draft.intent().spec() == null || draft.policy().suspended()) {
      return false;
    }
    return session == null
        ? Goals.requested(draft).isEmpty()
        : session.next() == null
            && session.open().size() == 1
            && draft.failures().upgrade() == null;
  }

  @Nullable String jobManagerDeploymentStatus() {
    Cluster cluster = serving();
    if (cluster == null) {
      return "MISSING";
    }
    ClusterView view = draft.observed().cluster(cluster.number());
    String last = draft.stored().jobManagerDeploymentStatus();
    if (view.flink() != null && !(view.flink() instanceof FlinkView.Silent)) {
      return "READY";
    }
    if (view.problem() != null) {
      return "ERROR";
    }
    boolean notPolled =
        view.flink() == null
            && (view.jobManagerProcess() != null || draft.observed().clusters().isEmpty());
    if (notPolled && "READY".equals(last)) {
      return last;
    }
    return view.jobManagerProcess() == null ? "DEPLOYING" : "DEPLOYED_NOT_READY";
  }

  @Nullable TaskManagers taskManagers() {
    Cluster cluster = serving();
    if (cluster == null) {
      return TaskManagers.of(0, draft.intent().uid(), 0);
    }
    SessionClusterRef host = cluster.host();
    if (host != null) {
      return TaskManagers.of(
          Objects.requireNonNullElse(cluster.slots(), 0), host.uid(), host.cluster());
    }
    RevisionView revision = draft.observed().revisions().get(cluster.revision());
    if (cluster.taskManagers() != null) {
      return TaskManagers.of(cluster.taskManagers(), draft.intent().uid(), cluster.number());
    }
    return revision == null
        ? draft.stored().taskManager()
        : TaskManagers.of(revision.taskManagers(), draft.intent().uid(), cluster.number());
  }

  /** The cluster that has the job or, if none does, the one that is to have it. */
  private @Nullable Cluster serving() {
    Session session = draft.session().toStatus();
    Integer number =
        session != null
            ? session.serving()
            : draft.job().exists() ? Integer.valueOf(draft.job().attempt().cluster()) : null;
    List<Cluster> up =
        draft.clusters().all().stream()
            .filter(cluster -> cluster.state() == ClusterState.UP)
            .toList();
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
