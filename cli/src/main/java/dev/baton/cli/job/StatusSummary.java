package dev.baton.cli.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.baton.api.config.PolicySettings;
import dev.baton.api.status.Autoscaling;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.End;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.NextCluster;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Run;
import dev.baton.api.status.Session;
import dev.baton.api.status.StoredSnapshot;
import dev.baton.api.status.Timeline;
import dev.baton.api.status.Version;
import dev.baton.cli.terminal.Terminal;
import dev.baton.operator.render.Labels;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What {@code status} shows about a job. Its fields are those of {@code status -o json}.
 *
 * @param state Ready, Reconciling or Stalled
 * @param checkpointUnknown why the checkpoint's age could not be read
 * @param savepoint the one that the job has stopped with
 * @param resumesFrom what a suspended job that has no savepoint goes on from
 * @param slotsUnknown why a session's slots could not be read
 * @param jobs those of a session
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record StatusSummary(
    String kind,
    String namespace,
    String name,
    String state,
    @Nullable String reason,
    String message,
    @Nullable String step,
    @Nullable String revision,
    @Nullable String nextRevision,
    @Nullable String jobId,
    @Nullable String jobState,
    @Nullable String restoredFrom,
    @JsonUnwrapped @Nullable JobFigures figures,
    @Nullable String checkpointUnknown,
    @Nullable String savepoint,
    @Nullable String resumesFrom,
    @Nullable Slots slots,
    @Nullable String slotsUnknown,
    @Nullable List<JobList.Item> jobs,
    @Nullable Long downtimeMillis,
    @Nullable Autoscaling autoscaling,
    @Nullable String next) {

  public static StatusSummary of(LiveJob job, Instant now) {
    FlinkDeploymentStatus status = job.status();
    Run run = status.current();
    boolean isSession = status.session() != null;
    boolean active = run != null && run.end() == null;
    JobFigures figures = null;
    Slots slots = null;
    String unknown = null;
    try {
      JobManagerPod flink = active || isSession ? JobManagerPod.of(job).orElse(null) : null;
      if (flink == null) {
        unknown = "no JobManager is ready";
      } else if (run == null) {
        slots = Slots.of(flink);
      } else {
        figures = JobFigures.of(flink, run.attempt().jobId(), now);
        unknown = figures.checkpointAgeSeconds() == null ? "none yet" : null;
      }
    } catch (KubernetesClientException e) {
      unknown =
          e.getCode() == HttpURLConnection.HTTP_FORBIDDEN
              ? "unknown: you may not get pods/proxy"
              : "unknown: the API server cannot reach the JobManager";
    }
    boolean checkpoints =
        run != null && active && run.launch().checkpointing() != Checkpointing.NEVER;
    Optional<Run> ran = Optional.ofNullable(run);
    boolean ready = job.statusIsCurrent() && status.ready();
    return new StatusSummary(
        job.resource().getKind(),
        job.namespace(),
        job.name(),
        job.state(),
        job.statusIsCurrent() ? status.reason() : null,
        job.message(),
        ready ? null : status.phase(),
        job.revision().orElse(null),
        Optional.ofNullable(status.candidate())
            .map(candidate -> candidate.attempt().version())
            .or(
                () ->
                    Optional.ofNullable(status.session())
                        .map(Session::next)
                        .map(NextCluster::version))
            .map(Version::revision)
            .orElse(null),
        ran.map(each -> each.attempt().jobId()).orElse(null),
        status.jobStatus() == null ? null : status.jobStatus().state(),
        ran.map(each -> each.launch().restoredFrom()).map(StoredSnapshot::path).orElse(null),
        figures,
        checkpoints ? unknown : null,
        ran.map(Run::end).map(End::savepoint).orElse(null),
        status.suspended() && run != null ? withoutSavepoint(job, run) : null,
        slots,
        isSession ? unknown : null,
        isSession ? JobList.of(job.sessionJobs()).items() : null,
        ran.flatMap(each -> Timeline.of(each).downtime()).map(Duration::toMillis).orElse(null),
        status.autoscaling(),
        next(job));
  }

  private static @Nullable String withoutSavepoint(LiveJob job, Run run) {
    if (run.end() != null && run.end().savepoint() != null) {
      return null;
    }
    Map<String, String> settings =
        Objects.requireNonNullElse(job.status().acceptedSettings(), Map.of());
    String directory = run.storage().checkpointDirectory();
    return new PolicySettings(settings).policy().keepsState()
            && directory != null
            && run.launch().checkpointing() != Checkpointing.NEVER
        ? "its newest checkpoint in " + Terminal.printable(directory)
        : "no state";
  }

  public void print(Terminal terminal, Instant now) {
    List<List<String>> rows = new ArrayList<>();
    BiConsumer<String, @Nullable String> row =
        (label, value) -> {
          if (value != null) {
            rows.add(List.of(label + ":", value));
          }
        };
    row.accept("Name", kind.toLowerCase(Locale.ROOT) + "/" + name + " in " + namespace);
    row.accept(
        "State", JobList.paint(terminal, state) + (reason == null ? "" : " (" + reason + ")"));
    row.accept(
        "Revision",
        nextRevision == null
            ? revision
            : Objects.requireNonNullElse(revision, "none")
                + ", with "
                + nextRevision
                + " on its way");
    row.accept("Step", step);
    row.accept("Job", jobId == null ? null : jobId + " " + jobState);
    row.accept("Restored from", restoredFrom);
    if (figures != null) {
      figures.describe(row);
    }
    row.accept("Checkpoint", checkpointUnknown);
    row.accept("Savepoint", savepoint == null ? null : Terminal.printable(savepoint));
    row.accept("Resumes from", resumesFrom);
    row.accept("Slots", slots == null ? slotsUnknown : slots.describe());
    row.accept("Jobs", jobs == null ? null : Integer.toString(jobs.size()));
    row.accept(
        "Last downtime",
        downtimeMillis == null ? null : Terminal.seconds(Duration.ofMillis(downtimeMillis)));
    row.accept(
        "Autoscaler",
        autoscaling == null
            ? null
            : autoscaling.state().text() + ". " + Terminal.printable(autoscaling.message()));
    row.accept(next == null ? "Message" : "Cause", message);
    row.accept("Next", next);
    terminal.table(rows);
    if (autoscaling != null) {
      VertexTable.print(terminal, autoscaling);
    }
    if (jobs != null && !jobs.isEmpty()) {
      terminal.out().println();
      new JobList(jobs).print(terminal, now, Set.of(JobList.Column.SLOTS));
    }
  }

  /** Suggests the command that helps with the problem which the message describes. */
  private static @Nullable String next(LiveJob job) {
    FlinkDeploymentStatus status = job.status();
    String target = " -n " + job.namespace() + " " + job.title();
    if (!job.statusIsCurrent()) {
      return "If this lasts, see whether the operator runs and watches this namespace: kubectl get pods -A -l app.kubernetes.io/name=baton";
    }
    if ("AwaitingPromotion".equals(status.reason())) {
      return "Let it take over: kubectl baton promote" + target;
    }
    if (status.error() == null) {
      return null;
    }
    boolean badChange =
        job.revision().isPresent()
            && ("InvalidSpec".equals(status.reason())
                || status.upgradeFailure() != null
                || (status.fallback() != null
                    && !job.askedRevision()
                        .equals(status.fallback().run().attempt().version().revision()))
                || (status.candidate() != null
                    && !"CheckpointsFailing".equals(status.reason())
                    && status.candidate().attempt().purpose() == Purpose.UPGRADE));
    String undo = badChange ? "; to undo the change: kubectl baton rollback" + target : "";
    return switch (String.valueOf(status.reason())) {
      case "ProgramFailed", "SubmitterLost" ->
          "Read main()'s log: kubectl baton logs -c submitter" + target + undo;
      case "JobFailed",
          "JobRestarting",
          "JobLost",
          "JobManagerUnreachable",
          "SavepointFailed",
          "CheckpointsFailing",
          "NotReadyInTime" ->
          "Read Flink's log: kubectl baton logs" + target + undo;
      case "ImagePullFailed",
          "PodsRefused",
          "Unschedulable",
          "PodNotStarting",
          "WaitingForRoom",
          "NodeLost" ->
          "Look at the pods: kubectl describe pods -n "
              + job.namespace()
              + " -l "
              + Labels.INSTANCE
              + "="
              + job.name()
              + undo;
      default -> "Do what the cause says" + undo;
    };
  }
}
