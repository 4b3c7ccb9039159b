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
import dev.baton.operator.decide.goal.Goals;
import dev.baton.operator.decide.job.Reruns;
import dev.baton.operator.decide.job.StopMethods;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Draft;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Serves the FlinkStateSnapshots that ask for a snapshot, one at a time. Each try is stored in the
 * job's status as a {@link SnapshotOperation} before it is sent, and stays there until the resource
 * is seen to show its result.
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
    Stream<String> listed =
        savepoints(draft, run)
            .map(each -> Objects.requireNonNull(each.path()))
            .filter(path -> !SnapshotPaths.isOfStop(run, path))
            .map(SnapshotPaths::parent);
    return Stream.concat(run.storage().savepointDirectories().stream(), listed).distinct().toList();
  }

  /** Learns how the snapshot in progress has ended. */
  public static void track(Draft draft) {
    SnapshotOperation take = draft.snapshotInProgress();
    if (take == null || !draft.hasRun()) {
      return;
    }
    Run run = draft.run();
    KnownJob job = draft.flinkJob(run);
    Trigger trigger = trigger(job, take);
    Trigger.State state = trigger == null ? null : trigger.state();
    SnapshotPolicy policy = draft.policy().snapshots();
    Duration grace =
        (take.directory() != null ? policy.savepoints() : policy.checkpoints()).grace();
    Duration limit = run.launch().checkpointTimeout().plus(Timeouts.REQUEST);
    if (trigger != null && state == Trigger.State.SUCCEEDED) {
      FlinkView.SnapshotStats stats = trigger.stats();
      String path =
          take.directory() != null
              ? trigger.detail()
              : run.storage().checkpointDirectory() + "/chk-" + trigger.detail();
      set(
          draft,
          take.withTaken(
              new CompletedSnapshot(
                  path,
                  take.jobId(),
                  take.requestedAt(),
                  draft.now(),
                  stats == null ? null : stats.sizeBytes(),
                  stats == null ? null : stats.durationMillis())));
      draft.inform("SnapshotTaken", "FlinkStateSnapshot " + take.name() + " is complete: " + path);
      if (take.directory() != null
          && run.end() == null
          && !run.stopping()
          && run.launch().checkpointing() == Checkpointing.PERIODIC) {
        // A savepoint is now the newest state, but only a checkpoint commits the output up to it.
        draft
            .effects()
            .addUnlessInterrupted(
                new Action.Checkpoint(
                    run.attempt().cluster(),
                    take.jobId(),
                    Ids.trigger(take.jobId(), "after " + take.triggerId(), 0),
                    false));
      }
    } else if (trigger != null && state == Trigger.State.FAILED) {
      fail(draft, take, trigger.detail());
    } else if (run.end() != null) {
      fail(draft, take, "Job " + take.jobId() + " ended before it reported the snapshot");
    } else if (trigger != null && trigger.since() != null) {
      // Only time in which the operator was watching counts, so its own outage fails no snapshot.
      if (state == Trigger.State.UNKNOWN
          && draft.elapsed(trigger.since(), Timeouts.longer(grace, Timeouts.REQUEST))) {
        fail(draft, take, "Flink did not take the request");
      } else if (state == Trigger.State.IN_PROGRESS && draft.elapsed(trigger.since(), limit)) {
        fail(draft, take, "Flink reported no result in " + limit.toSeconds() + " s");
      }
    }
  }

  public static void advance(Draft draft) {
    if (draft.snapshots() == null || draft.inDowntime()) {
      return;
    }
    publish(draft);
    List<SnapshotView> requests =
        draft.snapshotsView().snapshots().stream().filter(SnapshotView::pending).toList();
    for (SnapshotView request : requests) {
      SnapshotOperation take = take(draft);
      if (take == null || !take.uid().equals(request.uid())) {
        serve(draft, request);
      }
    }
    SnapshotOperation take = draft.snapshotInProgress();
    if (take != null && draft.jobActive() && !draft.run().stopping()) {
      send(draft, draft.run(), take);
    }
  }

  /** Shows the try in its resource, and forgets it once that is seen to be done. */
  public static void publish(Draft draft) {
    SnapshotOperation take = take(draft);
    if (take == null) {
      return;
    }
    SnapshotView request = draft.snapshotsView().find(take.uid()).orElse(null);
    if (request != null
        && !request.status().isFinal()
        && request.status().failures() <= take.failures()) {
      report(draft, request, status(take, request));
    } else if (!take.underWay()) {
      set(draft, null);
    }
  }

  private static FlinkStateSnapshotStatus status(SnapshotOperation take, SnapshotView request) {
    if (take.taken() != null) {
      return FlinkStateSnapshotStatus.completed(take.taken(), take.triggerId(), take.failures());
    }
    int limit = Objects.requireNonNullElse(request.spec().backoffLimit(), -1);
    SnapshotState state =
        take.underWay()
            ? SnapshotState.IN_PROGRESS
            : limit >= 0 && take.failures() >= limit
                ? SnapshotState.FAILED
                : SnapshotState.TRIGGER_PENDING;
    return new FlinkStateSnapshotStatus(
        state,
        null,
        take.jobId(),
        take.triggerId(),
        take.requestedAt(),
        take.failedAt(),
        null,
        null,
        take.underWay() ? take.failures() : take.failures() + 1,
        take.underWay() ? request.status().error() : take.error(),
        null);
  }

  private static void serve(Draft draft, SnapshotView request) {
    FlinkStateSnapshotStatus status = request.status();
    if (request.deleted()) {
      // Its finalizer waits for a result, but the try belonged to an earlier resource of this name.
      report(draft, request, status.givenUp(SnapshotState.ABANDONED, "It was deleted."));
    } else if (!draft.jobActive() && Goals.choose(draft) instanceof Goal.Start) {
      report(draft, request, status.waiting("Waiting for the job to run."));
    } else if (!draft.jobActive()) {
      report(draft, request, withoutAJob(draft, request));
    } else if (whyImpossible(draft.run(), request) != null) {
      report(
          draft,
          request,
          status.givenUp(
              SnapshotState.FAILED, Objects.requireNonNull(whyImpossible(draft.run(), request))));
    } else if (!draft.jobHealthy() || draft.run().stopping()) {
      report(draft, request, status.waiting("Waiting for the job to run."));
    } else if (status.failures() > 0
        && status.resultTimestamp() != null
        && !draft.elapsed(
            status.resultTimestamp(),
            Timeouts.doubling(FIRST_RETRY, status.failures() - 1, LAST_RETRY))) {
      report(draft, request, status.waiting("Baton tries again with back-off."));
    } else if (take(draft) != null) {
      report(
          draft,
          request,
          status.waiting("Waiting for its turn: a job takes one snapshot at a time."));
    } else {
      begin(draft, draft.run(), request);
    }
  }

  /** The savepoint that a job was suspended with is its state, however long ago that was. */
  private static FlinkStateSnapshotStatus withoutAJob(Draft draft, SnapshotView request) {
    if (!draft.policy().suspended() && !Reruns.staysDown(draft)) {
      return request.status().waiting("Waiting for the job to run.");
    }
    SavepointSpec savepoint = request.spec().savepoint();
    Run run = draft.hasRun() ? draft.run() : null;
    End end = run == null ? null : run.end();
    if (run != null
        && end != null
        && end.savepoint() != null
        && SnapshotPaths.isOfStop(run, end.savepoint())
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

  private static @Nullable String whyImpossible(Run run, SnapshotView request) {
    if (run.launch().checkpointing() == Checkpointing.NEVER) {
      return "A batch job takes no snapshots.";
    }
    if (request.savepoint()) {
      return directory(run, request) != null
          ? null
          : "The job has no savepoint directory. Set spec.savepoint.path, or "
              + OptionKeys.SAVEPOINT_DIRECTORY
              + " in the job.";
    }
    return run.storage().checkpointDirectory() != null
        ? null
        : "The job has no checkpoint directory. Set "
            + OptionKeys.CHECKPOINT_DIRECTORY
            + " in the job.";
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
    SnapshotOperation take =
        new SnapshotOperation(
            request.name(),
            request.uid(),
            failures,
            run.attempt().jobId(),
            Ids.trigger(run.attempt().jobId(), request.uid(), failures),
            directory(run, request),
            format == SavepointFormat.NATIVE
                || (format != SavepointFormat.CANONICAL && StopMethods.nativeFormat(draft)),
            draft.now(),
            null,
            null,
            null);
    set(draft, take);
    List<String> directories =
        Stream.concat(
                Stream.ofNullable(take.directory()), run.storage().savepointDirectories().stream())
            .distinct()
            .limit(MOST_DIRECTORIES)
            .toList();
    draft.recordStorage(run.storage().withSavepointDirectories(directories));
    report(draft, request, status(take, request));
  }

  private static void send(Draft draft, Run run, SnapshotOperation take) {
    Trigger trigger = trigger(draft.flinkJob(run), take);
    if (trigger == null || trigger.state() == Trigger.State.UNKNOWN) {
      int cluster = run.attempt().cluster();
      draft.send(
          take.directory() != null
              ? new Action.Savepoint(
                  cluster,
                  take.jobId(),
                  take.triggerId(),
                  take.directory(),
                  take.nativeFormat(),
                  false,
                  false)
              : new Action.Checkpoint(
                  cluster,
                  take.jobId(),
                  take.triggerId(),
                  draft.policy().snapshots().fullCheckpoints()));
    }
  }

  static void report(Draft draft, SnapshotView snapshot, FlinkStateSnapshotStatus status) {
    if (!status.equals(snapshot.status())) {
      draft.write(new Action.ReportSnapshot(snapshot.name(), snapshot.uid(), status));
    }
  }

  private static void fail(Draft draft, SnapshotOperation take, String cause) {
    set(draft, take.failed(Report.sentence(cause), draft.now()));
    draft.warn(
        "SnapshotFailed",
        "FlinkStateSnapshot " + take.name() + " failed: " + Report.sentence(cause));
  }

  private static @Nullable Trigger trigger(
      FlinkView.@Nullable KnownJob job, SnapshotOperation take) {
    Trigger trigger = job == null ? null : job.details().requested();
    return trigger != null && trigger.id().equals(take.triggerId()) ? trigger : null;
  }

  private static @Nullable SnapshotOperation take(Draft draft) {
    return draft.snapshots() == null ? null : draft.snapshots().take();
  }

  private static void set(Draft draft, @Nullable SnapshotOperation take) {
    draft.recordSnapshots(Objects.requireNonNull(draft.snapshots()).withTake(take));
  }
}
