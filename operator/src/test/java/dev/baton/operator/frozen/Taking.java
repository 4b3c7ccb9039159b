package dev.baton.operator.frozen;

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
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.FlinkView.Trigger;
import dev.baton.operator.observation.SnapshotView;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Serves the FlinkStateSnapshots that ask for a snapshot, one at a time. A try is in the job's
 * status before it is sent, and stays there until the resource is seen to show its result.
 */
final class Taking {
  private static final Duration FIRST_RETRY = Duration.ofSeconds(10);
  private static final Duration LAST_RETRY = Duration.ofMinutes(5);

  /** Bounds the status. */
  private static final int MOST_DIRECTORIES = 20;

  private Taking() {}

  /** The run's complete savepoints that are listed. */
  static Stream<SnapshotView> savepoints(Pass pass, Run run) {
    return pass.snapshotsView().snapshots().stream()
        .filter(
            each ->
                each.savepoint()
                    && each.path() != null
                    && run.attempt().jobId().equals(each.status().jobId()));
  }

  /** Where the run may have written a savepoint on request. Release 0.1.0 only listed them. */
  static List<String> directories(Pass pass, Run run) {
    Stream<String> listed =
        savepoints(pass, run)
            .map(each -> Objects.requireNonNull(each.path()))
            .filter(path -> !Listings.inStops(run, path))
            .map(Sweeping::parent);
    return Stream.concat(run.storage().savepointDirectories().stream(), listed).distinct().toList();
  }

  /** The try that Flink may be working on. */
  static @Nullable SnapshotOperation inFlight(Pass pass) {
    SnapshotOperation take = take(pass);
    return take != null && take.underWay() ? take : null;
  }

  /** Learns how the try has ended. */
  static void follow(Pass pass) {
    SnapshotOperation take = inFlight(pass);
    Run run = pass.current;
    if (take == null || run == null) {
      return;
    }
    FlinkView.KnownJob job = pass.job(run);
    Trigger trigger = trigger(job, take);
    Trigger.State state = trigger == null ? null : trigger.state();
    SnapshotPolicy policy = pass.policy.snapshots();
    Duration grace =
        (take.directory() != null ? policy.savepoints() : policy.checkpoints()).grace();
    Duration limit = run.launch().checkpointTimeout().plus(Patience.REQUEST);
    if (trigger != null && state == Trigger.State.SUCCEEDED) {
      FlinkView.SnapshotStats stats = trigger.stats();
      String path =
          take.directory() != null
              ? trigger.detail()
              : run.storage().checkpointDirectory() + "/chk-" + trigger.detail();
      set(
          pass,
          take.withTaken(
              new CompletedSnapshot(
                  path,
                  take.jobId(),
                  take.requestedAt(),
                  pass.now,
                  stats == null ? null : stats.sizeBytes(),
                  stats == null ? null : stats.durationMillis())));
      pass.tell("SnapshotTaken", "FlinkStateSnapshot " + take.name() + " is complete: " + path);
      if (take.directory() != null
          && run.end() == null
          && !run.stopping()
          && run.launch().checkpointing() == Checkpointing.PERIODIC) {
        // A savepoint is now the newest state, but only a checkpoint commits the output up to it.
        pass.actions.add(
            new Action.Checkpoint(
                run.attempt().cluster(),
                take.jobId(),
                Ids.trigger(take.jobId(), "after " + take.triggerId(), 0),
                false));
      }
    } else if (trigger != null && state == Trigger.State.FAILED) {
      fail(pass, take, trigger.detail());
    } else if (run.end() != null) {
      fail(pass, take, "Job " + take.jobId() + " ended before it reported the snapshot");
    } else if (trigger != null && trigger.since() != null) {
      // Only time in which the operator was watching counts, so that its own outage repeats
      // nothing.
      if (state == Trigger.State.UNKNOWN
          && pass.elapsed(trigger.since(), Patience.longer(grace, Patience.REQUEST))) {
        fail(pass, take, "Flink did not take the request");
      } else if (state == Trigger.State.IN_PROGRESS && pass.elapsed(trigger.since(), limit)) {
        fail(pass, take, "Flink reported no result in " + limit.toSeconds() + " s");
      }
    }
  }

  static void advance(Pass pass) {
    if (pass.snapshots == null || pass.inDowntime()) {
      return;
    }
    publish(pass);
    List<SnapshotView> requests =
        pass.snapshotsView().snapshots().stream().filter(SnapshotView::pending).toList();
    for (SnapshotView request : requests) {
      SnapshotOperation take = take(pass);
      if (take == null || !take.uid().equals(request.uid())) {
        serve(pass, request);
      }
    }
    SnapshotOperation take = inFlight(pass);
    Run live = pass.live();
    if (take != null && live != null && !live.stopping()) {
      send(pass, live, take);
    }
  }

  /** Shows the try in its resource, and forgets it once that is seen to be done. */
  static void publish(Pass pass) {
    SnapshotOperation take = take(pass);
    if (take == null) {
      return;
    }
    SnapshotView request = pass.snapshotsView().find(take.uid()).orElse(null);
    if (request != null
        && !request.status().isFinal()
        && request.status().failures() <= take.failures()) {
      report(pass, request, status(take, request));
    } else if (!take.underWay()) {
      set(pass, null);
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

  private static void serve(Pass pass, SnapshotView request) {
    FlinkStateSnapshotStatus status = request.status();
    Run live = pass.live();
    if (request.deleted()) {
      // It waits for a result, and the try was an earlier resource's.
      report(pass, request, status.givenUp(SnapshotState.ABANDONED, "It was deleted."));
    } else if (live == null && Goals.choose(pass) instanceof Goal.Start) {
      report(pass, request, status.waiting("Waiting for the job to run."));
    } else if (live == null) {
      report(pass, request, withoutAJob(pass, request));
    } else if (impossible(live, request) != null) {
      report(
          pass,
          request,
          status.givenUp(SnapshotState.FAILED, Objects.requireNonNull(impossible(live, request))));
    } else if (!pass.healthy(live) || live.stopping()) {
      report(pass, request, status.waiting("Waiting for the job to run."));
    } else if (status.failures() > 0
        && status.resultTimestamp() != null
        && !pass.elapsed(
            status.resultTimestamp(),
            Patience.doubling(FIRST_RETRY, status.failures() - 1, LAST_RETRY))) {
      report(pass, request, status.waiting("Baton tries again with back-off."));
    } else if (take(pass) != null) {
      report(
          pass,
          request,
          status.waiting("Waiting for its turn: a job takes one snapshot at a time."));
    } else {
      begin(pass, live, request);
    }
  }

  /** The savepoint that a job was suspended with is its state, however long ago that was. */
  private static FlinkStateSnapshotStatus withoutAJob(Pass pass, SnapshotView request) {
    Run run = pass.current;
    End end = run == null ? null : run.end();
    if (!pass.policy.suspended()
        && (run == null || end == null || !Goals.staysDown(pass, run, end))) {
      return request.status().waiting("Waiting for the job to run.");
    }
    SavepointSpec savepoint = request.spec().savepoint();
    if (run != null
        && end != null
        && end.savepoint() != null
        && Listings.inStops(run, end.savepoint())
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
            (pass.policy.suspended() ? "The job is suspended" : "The job has ended")
                + ", so it can take no snapshot. Ask again once it runs.");
  }

  private static @Nullable String impossible(Run run, SnapshotView request) {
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

  /** Never among the run's own directories, where it would pass for the savepoint of a stop. */
  private static @Nullable String directory(Run run, SnapshotView request) {
    SavepointSpec savepoint = request.spec().savepoint();
    String stops = run.storage().stopDirectory();
    if (savepoint == null) {
      return null;
    }
    return savepoint.path() != null || stops == null ? savepoint.path() : Sweeping.parent(stops);
  }

  private static void begin(Pass pass, Run run, SnapshotView request) {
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
                || (format != SavepointFormat.CANONICAL && Stopping.nativeFormat(pass, run)),
            pass.now,
            null,
            null,
            null);
    set(pass, take);
    List<String> directories =
        Stream.concat(
                Stream.ofNullable(take.directory()), run.storage().savepointDirectories().stream())
            .distinct()
            .limit(MOST_DIRECTORIES)
            .toList();
    pass.current = run.withStorage(run.storage().withSavepointDirectories(directories));
    report(pass, request, status(take, request));
  }

  private static void send(Pass pass, Run run, SnapshotOperation take) {
    Trigger trigger = trigger(pass.job(run), take);
    if (trigger == null || trigger.state() == Trigger.State.UNKNOWN) {
      int cluster = run.attempt().cluster();
      pass.act(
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
                  pass.policy.snapshots().fullCheckpoints()));
    }
  }

  static void report(Pass pass, SnapshotView snapshot, FlinkStateSnapshotStatus status) {
    if (!status.equals(snapshot.status())) {
      pass.write(new Action.ReportSnapshot(snapshot.name(), snapshot.uid(), status));
    }
  }

  private static void fail(Pass pass, SnapshotOperation take, String cause) {
    set(pass, take.failed(Report.sentence(cause), pass.now));
    pass.warn(
        "SnapshotFailed",
        "FlinkStateSnapshot " + take.name() + " failed: " + Report.sentence(cause));
  }

  private static @Nullable Trigger trigger(
      FlinkView.@Nullable KnownJob job, SnapshotOperation take) {
    Trigger trigger = job == null ? null : job.details().requested();
    return trigger != null && trigger.id().equals(take.triggerId()) ? trigger : null;
  }

  private static @Nullable SnapshotOperation take(Pass pass) {
    return pass.snapshots == null ? null : pass.snapshots.take();
  }

  private static void set(Pass pass, @Nullable SnapshotOperation take) {
    pass.snapshots = Objects.requireNonNull(pass.snapshots).withTake(take);
  }
}
