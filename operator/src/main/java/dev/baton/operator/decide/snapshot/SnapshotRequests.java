package dev.baton.operator.decide.snapshot;

import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.SnapshotPolicy;
import dev.baton.api.snapshot.FlinkStateSnapshotStatus;
import dev.baton.api.snapshot.SavepointFormat;
import dev.baton.api.snapshot.SavepointSpec;
import dev.baton.api.snapshot.SnapshotState;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.CompletedSnapshot;
import dev.baton.api.status.End;
import dev.baton.api.status.Run;
import dev.baton.api.status.SnapshotOperation;
import dev.baton.api.status.SnapshotTriggerType;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.goal.Goals;
import dev.baton.operator.decide.job.Reruns;
import dev.baton.operator.decide.job.StopMethods;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Ids;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.SnapshotPaths;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.FlinkView.KnownJob;
import dev.baton.operator.observation.FlinkView.Trigger;
import dev.baton.operator.observation.SnapshotView;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Serves the FlinkStateSnapshots that ask for a snapshot, one at a time. Each try is stored in the
 * job's status as a {@link SnapshotOperation} before it is sent, and stays there until the resource
 * is seen to show its result.
 *
 * <p>So one request makes one snapshot, even if the operator crashes. If the JobManager is lost
 * before it has answered, a second one is taken, and the first stays in storage unlisted.
 */
public final class SnapshotRequests {
  private static final Duration FIRST_RETRY = Duration.ofSeconds(10);
  private static final Duration LAST_RETRY = Duration.ofMinutes(5);

  /** This bounds the size of the status. */
  private static final int MOST_DIRECTORIES = 20;

  private SnapshotRequests() {}

  /** The run's complete savepoints that have a FlinkStateSnapshot. */
  static Stream<SnapshotView> savepoints(Draft draft, Run run) {
    return draft.snapshotsView().snapshots().stream()
        .filter(
            each ->
                each.savepoint()
                    && each.path() != null
                    && run.attempt().jobId().equals(each.status().jobId()));
  }

  /**
   * Where the run may have written a savepoint on request. Baton 0.1.0 did not record these
   * directories, so those of the FlinkStateSnapshots count too.
   */
  public static List<String> directories(Draft draft, Run run) {
    Stream<String> ofResources =
        savepoints(draft, run)
            .map(each -> Objects.requireNonNull(each.path()))
            .filter(path -> !SnapshotPaths.isOfStop(run, path))
            .map(SnapshotPaths::parent);
    return Stream.concat(run.storage().savepointDirectories().stream(), ofResources)
        .distinct()
        .toList();
  }

  /** Learns how the snapshot in progress has ended. */
  public static void track(Draft draft) {
    SnapshotOperation operation = draft.snapshots().inProgress();
    if (operation == null || !draft.job().exists()) {
      return;
    }
    Run run = draft.job().run();
    KnownJob job = draft.flinkJob(run);
    Trigger trigger = trigger(job, operation);
    Trigger.State state = trigger == null ? null : trigger.state();
    SnapshotPolicy policy = draft.policy().snapshots();
    Duration grace =
        (operation.directory() != null ? policy.savepoints() : policy.checkpoints()).grace();
    Duration limit = run.launch().checkpointTimeout().plus(Timeouts.REQUEST);
    if (trigger != null && state == Trigger.State.SUCCEEDED) {
      FlinkView.SnapshotStats stats = trigger.stats();
      String path =
          operation.directory() != null
              ? trigger.detail()
              : run.storage().checkpointDirectory() + "/chk-" + trigger.detail();
      draft
          .snapshots()
          .recordOperation(
              operation.withTaken(
                  new CompletedSnapshot(
                      path,
                      operation.jobId(),
                      operation.requestedAt(),
                      draft.now(),
                      stats == null ? null : stats.sizeBytes(),
                      stats == null ? null : stats.durationMillis())));
      draft.inform(
          "SnapshotTaken", "FlinkStateSnapshot " + operation.name() + " is complete: " + path);
      if (operation.directory() != null
          && draft.job().isActive()
          && !run.stopping()
          && run.launch().checkpointing() == Checkpointing.PERIODIC) {
        // A savepoint is now the newest state, but only a checkpoint commits the output up to it.
        draft
            .effects()
            .addUnlessJobStops(
                new Action.Checkpoint(
                    run.attempt().cluster(),
                    operation.jobId(),
                    Ids.trigger(operation.jobId(), "after " + operation.triggerId(), 0),
                    false));
      }
    } else if (trigger != null && state == Trigger.State.FAILED) {
      fail(draft, operation, trigger.detail());
    } else if (draft.job().hasEnded()) {
      fail(draft, operation, "Job " + operation.jobId() + " ended before it reported the snapshot");
    } else if (trigger != null && trigger.since() != null) {
      // Only time in which the operator was watching counts, so its own outage fails no snapshot.
      if (state == Trigger.State.UNKNOWN
          && draft.elapsed(trigger.since(), Timeouts.longer(grace, Timeouts.REQUEST))) {
        fail(draft, operation, "Flink did not take the request");
      } else if (state == Trigger.State.IN_PROGRESS && draft.elapsed(trigger.since(), limit)) {
        fail(draft, operation, "Flink reported no result in " + limit.toSeconds() + " s");
      }
    }
  }

  public static void advance(Draft draft) {
    if (!draft.snapshots().areTracked() || draft.inDowntime()) {
      return;
    }
    publish(draft);
    List<SnapshotView> requests =
        draft.snapshotsView().snapshots().stream().filter(SnapshotView::pending).toList();
    for (SnapshotView request : requests) {
      SnapshotOperation operation = draft.snapshots().operation();
      if (operation == null || !operation.uid().equals(request.uid())) {
        serve(draft, request);
      }
    }
    SnapshotOperation operation = draft.snapshots().inProgress();
    if (operation != null && draft.job().isActive() && !draft.job().run().stopping()) {
      send(draft, draft.job().run(), operation);
    }
  }

  /** Writes the try to its FlinkStateSnapshot, and forgets it once the result is seen there. */
  public static void publish(Draft draft) {
    SnapshotOperation operation = draft.snapshots().operation();
    if (operation == null) {
      return;
    }
    SnapshotView request = draft.snapshotsView().find(operation.uid()).orElse(null);
    // A try that began from a stale view counts too few failures. Its snapshot is still the result.
    if (request != null
        && !request.status().isFinal()
        && (operation.taken() != null || request.status().failures() <= operation.failures())) {
      report(draft, request, status(operation, request));
    } else if (!operation.underWay()) {
      draft.snapshots().forgetOperation();
    }
  }

  private static FlinkStateSnapshotStatus status(
      SnapshotOperation operation, SnapshotView request) {
    if (operation.taken() != null) {
      return FlinkStateSnapshotStatus.completed(
          operation.taken(),
          operation.triggerId(),
          Math.max(operation.failures(), request.status().failures()));
    }
    int limit = Objects.requireNonNullElse(request.spec().backoffLimit(), -1);
    SnapshotState state =
        operation.underWay()
            ? SnapshotState.IN_PROGRESS
            : limit >= 0 && operation.failures() >= limit
                ? SnapshotState.FAILED
                : SnapshotState.TRIGGER_PENDING;
    return new FlinkStateSnapshotStatus(
        state,
        null,
        operation.jobId(),
        operation.triggerId(),
        operation.requestedAt(),
        operation.failedAt(),
        null,
        null,
        operation.underWay() ? operation.failures() : operation.failures() + 1,
        operation.underWay() ? request.status().error() : operation.error(),
        null);
  }

  private static void serve(Draft draft, SnapshotView request) {
    FlinkStateSnapshotStatus status = request.status();
    if (request.deleted()) {
      // Its finalizer waits for a result, but the try belonged to an earlier resource of this name.
      report(draft, request, status.givenUp(SnapshotState.ABANDONED, "It was deleted."));
    } else if (!draft.job().isActive() && Goals.choose(draft) instanceof Goal.Start) {
      report(draft, request, status.waiting("Waiting for the job to run."));
    } else if (!draft.job().isActive()) {
      report(draft, request, withoutAJob(draft, request));
    } else {
      serveWithJob(draft, request);
    }
  }

  private static void serveWithJob(Draft draft, SnapshotView request) {
    FlinkStateSnapshotStatus status = request.status();
    Optional<String> impossible = whyImpossible(draft.job().run(), request);
    if (impossible.isPresent()) {
      report(draft, request, status.givenUp(SnapshotState.FAILED, impossible.get()));
    } else if (!draft.job().isHealthy() || draft.job().run().stopping()) {
      report(draft, request, status.waiting("Waiting for the job to run."));
    } else if (status.failures() > 0
        && status.resultTimestamp() != null
        && !draft.elapsed(
            status.resultTimestamp(),
            Timeouts.doubling(FIRST_RETRY, status.failures() - 1, LAST_RETRY))) {
      report(draft, request, status.waiting("Baton tries again with back-off."));
    } else if (draft.snapshots().operation() != null) {
      report(
          draft,
          request,
          status.waiting("Waiting for its turn: a job takes one snapshot at a time."));
    } else {
      begin(draft, draft.job().run(), request);
    }
  }

  /**
   * The savepoint that a job was suspended with is its state, however long ago that was. A schedule
   * does not get it, since the history would list it twice.
   */
  private static FlinkStateSnapshotStatus withoutAJob(Draft draft, SnapshotView request) {
    if (!draft.policy().suspended() && !Reruns.staysDown(draft)) {
      return request.status().waiting("Waiting for the job to run.");
    }
    SavepointSpec savepoint = request.spec().savepoint();
    Run run = draft.job().exists() ? draft.job().run() : null;
    End end = run == null ? null : run.end();
    if (run != null
        && end != null
        && end.savepoint() != null
        && SnapshotPaths.isOfStop(run, end.savepoint())
        && request.occasion() == SnapshotTriggerType.MANUAL
        && savepoint != null
        && savepoint.path() == null
        && savepoint.formatType() == null) {
      return FlinkStateSnapshotStatus.completed(
          new CompletedSnapshot(
              end.savepoint(),
              run.attempt().jobId(),
              run.stop() == null ? end.at() : run.stop().requestedAt(),
              end.at(),
              null,
              null),
          null,
          request.status().failures());
    }
    return request
        .status()
        .givenUp(
            SnapshotState.ABANDONED,
            (draft.policy().suspended() ? "The job is suspended" : "The job has ended")
                + ", so it can take no snapshot. Ask again once it runs.");
  }

  private static Optional<String> whyImpossible(Run run, SnapshotView request) {
    if (run.launch().checkpointing() == Checkpointing.NEVER) {
      return Optional.of("A batch job takes no snapshots.");
    }
    if (request.savepoint() && directory(run, request) == null) {
      return Optional.of(
          "The job has no savepoint directory. Set spec.savepoint.path, or "
              + OptionKeys.SAVEPOINT_DIRECTORY
              + " in the job.");
    }
    if (!request.savepoint() && run.storage().checkpointDirectory() == null) {
      return Optional.of(
          "The job has no checkpoint directory. Set "
              + OptionKeys.CHECKPOINT_DIRECTORY
              + " in the job.");
    }
    return Optional.empty();
  }

  /**
   * A requested savepoint never goes into the run's own directory, where it would be mistaken for
   * the savepoint of a stop.
   */
  private static @Nullable String directory(Run run, SnapshotView request) {
    SavepointSpec savepoint = request.spec().savepoint();
    String stops = run.storage().stopDirectory();
    if (savepoint == null) {
      return null;
    }
    return savepoint.path() != null || stops == null
        ? savepoint.path()
        : SnapshotPaths.parent(stops);
  }

  private static void begin(Draft draft, Run run, SnapshotView request) {
    SavepointFormat format =
        request.spec().savepoint() == null ? null : request.spec().savepoint().formatType();
    int failures = request.status().failures();
    SnapshotOperation operation =
        new SnapshotOperation(
            request.name(),
            request.uid(),
            failures,
            run.attempt().jobId(),
            Ids.trigger(run.attempt().jobId(), request.uid(), failures),
            directory(run, request),
            format != SavepointFormat.CANONICAL
                && StopMethods.nativeFormat(
                    run, format == SavepointFormat.NATIVE || draft.policy().nativeSavepoints()),
            draft.now(),
            null,
            null,
            null);
    draft.snapshots().recordOperation(operation);
    List<String> directories =
        Stream.concat(
                Stream.ofNullable(operation.directory()),
                run.storage().savepointDirectories().stream())
            .distinct()
            .limit(MOST_DIRECTORIES)
            .toList();
    draft.job().recordStorage(run.storage().withSavepointDirectories(directories));
    report(draft, request, status(operation, request));
  }

  private static void send(Draft draft, Run run, SnapshotOperation operation) {
    Trigger trigger = trigger(draft.flinkJob(run), operation);
    if (trigger == null || trigger.state() == Trigger.State.UNKNOWN) {
      int cluster = run.attempt().cluster();
      draft.send(
          operation.directory() != null
              ? new Action.Savepoint(
                  cluster,
                  operation.jobId(),
                  operation.triggerId(),
                  operation.directory(),
                  operation.nativeFormat(),
                  false,
                  false)
              : new Action.Checkpoint(
                  cluster,
                  operation.jobId(),
                  operation.triggerId(),
                  draft.policy().snapshots().fullCheckpoints()));
    }
  }

  static void report(Draft draft, SnapshotView snapshot, FlinkStateSnapshotStatus status) {
    if (!status.equals(snapshot.status())) {
      draft.write(new Action.ReportSnapshot(snapshot.name(), snapshot.uid(), status));
    }
  }

  private static void fail(Draft draft, SnapshotOperation operation, String cause) {
    draft.snapshots().recordOperation(operation.failed(Report.sentence(cause), draft.now()));
    draft.warn(
        "SnapshotFailed",
        "FlinkStateSnapshot " + operation.name() + " failed: " + Report.sentence(cause));
  }

  private static @Nullable Trigger trigger(
      FlinkView.@Nullable KnownJob job, SnapshotOperation operation) {
    Trigger trigger = job == null ? null : job.details().requested();
    return trigger != null && trigger.id().equals(operation.triggerId()) ? trigger : null;
  }
}
