package dev.baton.cli.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.baton.api.status.Autoscaling;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.NextCluster;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Run;
import dev.baton.api.status.Session;
import dev.baton.api.status.StatusCondition;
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
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What {@code status} shows about a job. Its fields are those of {@code status -o json}.
 *
 * @param state Ready, Reconciling or Stalled
 * @param checkpointUnknown why the checkpoint's age could not be read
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
    @Nullable Long checkpointAgeSeconds,
    @Nullable String checkpointUnknown,
    @Nullable Long downtimeMillis,
    @Nullable Autoscaling autoscaling,
    @Nullable String next) {

  public static StatusSummary of(LiveJob job, Instant now) {
    FlinkDeploymentStatus status = job.status();
    Run run = status.current();
    Long age = null;
    String unknown = null;
    if (run != null && run.end() == null && run.launch().checkpointing() != Checkpointing.NEVER) {
      try {
        Optional<JobManagerPod> flink = JobManagerPod.of(job);
        age =
            flink
                .flatMap(pod -> pod.newestCheckpoint(run.attempt().jobId()))
                .map(at -> Math.max(0, Duration.between(at, now).toSeconds()))
                .orElse(null);
        unknown = age != null ? null : flink.isEmpty() ? "no JobManager is ready" : "none yet";
      } catch (KubernetesClientException e) {
        unknown =
            e.getCode() == HttpURLConnection.HTTP_FORBIDDEN
                ? "unknown: you may not get pods/proxy"
                : "unknown: the API server cannot reach the JobManager";
      }
    }
    Optional<Run> ran = Optional.ofNullable(run);
    boolean ready = job.statusIsCurrent() && status.ready();
    return new StatusSummary(
        job.resource().getKind(),
        job.namespace(),
        job.name(),
        ready
            ? StatusCondition.READY
            : job.statusIsCurrent() && job.stalled()
                ? StatusCondition.STALLED
                : StatusCondition.RECONCILING,
        job.statusIsCurrent() ? status.reason() : null,
        job.statusIsCurrent() ? job.message() : "The operator has not yet seen the newest spec.",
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
        age,
        unknown,
        ran.flatMap(each -> Timeline.of(each).downtime()).map(Duration::toMillis).orElse(null),
        status.autoscaling(),
        next(job));
  }

  public void print(Terminal terminal) {
    Terminal.Tone tone =
        state.equals(StatusCondition.READY)
            ? Terminal.Tone.GOOD
            : state.equals(StatusCondition.STALLED) ? Terminal.Tone.BAD : Terminal.Tone.BUSY;
    List<List<String>> rows = new ArrayList<>();
    BiConsumer<String, @Nullable String> row =
        (label, value) -> {
          if (value != null) {
            rows.add(List.of(label + ":", value));
          }
        };
    row.accept("Name", kind.toLowerCase(Locale.ROOT) + "/" + name + " in " + namespace);
    row.accept("State", terminal.paint(tone, state) + (reason == null ? "" : " (" + reason + ")"));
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
    row.accept(
        "Checkpoint",
        checkpointAgeSeconds == null
            ? checkpointUnknown
            : Terminal.age(Duration.ofSeconds(checkpointAgeSeconds)) + " old");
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
                || (status.candidate() != null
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
