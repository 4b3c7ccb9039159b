package dev.baton.operator.frozen;

import dev.baton.api.config.OptionKeys;
import dev.baton.api.spec.UpgradeMode;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.JobTraits;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.Run;
import dev.baton.api.status.SnapshotOperation;
import dev.baton.api.status.Stop;
import dev.baton.api.status.StopMethod;
import dev.baton.api.status.Storage;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.FlinkView.KnownJob;
import dev.baton.operator.observation.FlinkView.Trigger;
import dev.baton.operator.observation.RevisionView;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Step 4: stops the current job, for a handover, a suspension or a deletion. */
final class Stopping {
  private Stopping() {}

  /** Takes the next step towards a stopped job. */
  static Report advance(Pass pass, Run live, boolean keepState) {
    pass.stopWanted = true;
    Run run = keepState ? withStopDirectory(pass, live) : live;
    StopMethod method = method(pass, run, keepState);
    Stop stop = run.stop();
    if (stop != null && stop.underWay()) {
      if (stop.method() == StopMethod.CANCEL) {
        return report(stop);
      }
      if (stop.method() != method) {
        return begin(pass, run, method);
      }
      if (method == StopMethod.CHECKPOINT && checkpointTried(pass, run, stop)) {
        return begin(pass, run, worthAnother(pass, run, stop) ? method : StopMethod.CANCEL);
      }
      send(pass, run, stop);
      return report(stop);
    }
    Report held = pass.intent.deletedAt() == null ? hold(pass, run, keepState) : null;
    if (held != null) {
      return held;
    }
    SnapshotOperation take = Taking.inFlight(pass);
    if (take != null && awaits(pass, run, take, method)) {
      return Report.of(
          Phase.STOPPING,
          Reason.STOPPING,
          "Waiting for the FlinkStateSnapshot "
              + take.name()
              + ", which is in progress. To stop without waiting, set "
              + OptionKeys.IGNORE_PENDING_SAVEPOINT
              + ".");
    }
    KnownJob job = pass.job(run);
    boolean starting =
        run.progress().provenAt() == null
            && !pass.healthy(run)
            && (job == null || job.failure() == null);
    if (method != StopMethod.CANCEL
        && starting
        && !pass.elapsed(run.launch().releasedAt(), Patience.REQUEST)) {
      return Report.of(
          Phase.STOPPING,
          Reason.STOPPING,
          "Waiting for the job to start, so that it can be stopped with its state.");
    }
    if (run.progress().seenAt() == null) {
      // Its submission may still be on its way, so a cancel would prove nothing.
      RunWatch.end(
          pass,
          run,
          Outcome.STOPPED,
          "Job " + run.attempt().jobId() + " is given up before it was seen.",
          null,
          false);
      pass.actions.removeIf(Action.Release.class::isInstance);
      return Report.of(Phase.FENCING, Reason.FENCING, "Making sure that the job cannot start.");
    }
    if (method == StopMethod.SAVEPOINT) {
      return savepointIfPossible(pass, run);
    }
    return begin(pass, run, pass.healthy(run) ? method : StopMethod.CANCEL);
  }

  /** Leaves the job running if stopping it would lose its state, or if nothing could follow it. */
  private static @Nullable Report hold(Pass pass, Run run, boolean keepState) {
    Report refusal = keepState ? Durability.refusal(pass, run) : null;
    return refusal != null || !pass.healthy(run)
        ? refusal
        : SilentTaskManagers.onLostNode(pass, run, Phase.STOPPING);
  }

  /**
   * Only a savepoint needs the job to be able to take snapshots, so only it waits for as long as
   * one takes.
   */
  private static boolean awaits(Pass pass, Run run, SnapshotOperation take, StopMethod method) {
    return pass.healthy(run)
        && !pass.policy.snapshots().ignorePending()
        && (method == StopMethod.SAVEPOINT
            || !pass.elapsed(take.requestedAt(), Patience.OPTIONAL_CHECKPOINT));
  }

  /** Whether the job is about to be cancelled although its last checkpoint did not complete. */
  static boolean lastCheckpointFailed(Pass pass, Run run) {
    Stop stop = run.stop();
    Trigger trigger = trigger(pass, run);
    return stop != null
        && stop.underWay()
        && stop.method() == StopMethod.CHECKPOINT
        && checkpointTried(pass, run, stop)
        && (trigger == null || trigger.state() != Trigger.State.SUCCEEDED);
  }

  /** Follows a recorded request to its result, whether or not it is still wanted. */
  static void follow(Pass pass) {
    Run run = pass.live();
    Stop stop = run == null ? null : run.stop();
    if (run == null || stop == null || !stop.underWay()) {
      return;
    }
    if (stop.method() == StopMethod.CANCEL) {
      if (pass.elapsed(stop.requestedAt(), Patience.REQUEST)) {
        RunWatch.end(
            pass,
            run,
            Outcome.STOPPED,
            "Job " + run.attempt().jobId() + " did not cancel in time, so it is fenced.",
            null,
            false);
      } else {
        send(pass, run, stop);
      }
    } else if (stop.method() == StopMethod.SAVEPOINT) {
      String cause = savepointFailure(pass, run, stop);
      if (cause != null) {
        RetryState setback = Setbacks.savepointFailed(pass, setback(pass, stop), cause);
        pass.current = run.withStop(stop.withClosedAt(pass.now).withSetback(setback));
      }
    }
  }

  /** A checkpoint stops nothing, so of all requests it alone can be taken back. */
  static void withdrawIfUnwanted(Pass pass) {
    Run run = pass.live();
    Stop stop = run == null ? null : run.stop();
    if (!pass.stopWanted
        && run != null
        && stop != null
        && stop.underWay()
        && stop.method() == StopMethod.CHECKPOINT) {
      pass.current = run.withStop(stop.withClosedAt(pass.now));
    }
  }

  /** The result of the run's last stop request, if Flink has been asked about that very one. */
  static @Nullable Trigger trigger(Pass pass, Run run) {
    KnownJob job = pass.job(run);
    Trigger trigger = job == null ? null : job.trigger();
    return trigger != null && run.stop() != null && trigger.id().equals(run.stop().triggerId())
        ? trigger
        : null;
  }

  /**
   * A directory inside the job's pods is as good as none. A job with no directory borrows the
   * spec's. Nothing shows that its pods can reach it, so the check insists on seeing a savepoint
   * there.
   */
  static Run withStopDirectory(Pass pass, Run run) {
    Storage storage = run.storage();
    String directory = stopDirectory(pass, run);
    boolean own = Objects.equals(directory, storage.stopDirectory());
    if (own && (storage.checkpointDirectory() == null || Durability.ofCheckpoints(pass, run))) {
      return run;
    }
    Run reachable =
        run.withStorage(
            new Storage(
                null,
                directory,
                storage.archiveDirectory(),
                own && storage.recorded(),
                storage.savepointDirectories()));
    pass.current = reachable;
    return reachable;
  }

  /** Where a savepoint that stops the job would go. */
  static @Nullable String stopDirectory(Pass pass, Run run) {
    Version spec = pass.intent.spec();
    RevisionView revision = spec == null ? null : pass.seen.revisions().get(spec.revision());
    String directory = revision == null ? null : revision.savepointDirectory();
    return (run.storage().recorded()
                && Durability.durable(pass, run, run.storage().stopDirectory()))
            || directory == null
            || (run.stop() != null && run.stop().directory() != null)
        ? run.storage().stopDirectory()
        : directory.replaceFirst("/+$", "") + "/baton-" + run.attempt().jobId();
  }

  static Report report(Stop stop) {
    RetryState setback = stop.setback();
    if (stop.method() == StopMethod.SAVEPOINT && setback != null) {
      return Report.of(Phase.STOPPING, setback);
    }
    return Report.of(
        Phase.STOPPING,
        Reason.STOPPING,
        switch (stop.method()) {
          case SAVEPOINT -> "Stopping the job with a savepoint in " + stop.directory() + ".";
          case CHECKPOINT -> "Taking a last checkpoint before the job is cancelled.";
          case CANCEL -> "Cancelling the job.";
        });
  }

  /** The running job's backend counts, which may be another than the spec's. */
  static boolean nativeFormat(Pass pass, Run run) {
    JobTraits traits = run.launch().traits();
    return pass.policy.nativeSavepoints() || (traits != null && traits.nativeSavepointsOnly());
  }

  /** What a stop that keeps the job's state would take, if it were asked for now. */
  static Action.NextSnapshot nextSnapshot(Pass pass, Run run) {
    return switch (pass.healthy(run) ? method(pass, run, true) : StopMethod.CANCEL) {
      case CANCEL -> Action.NextSnapshot.NONE;
      case CHECKPOINT -> Action.NextSnapshot.CHECKPOINT;
      case SAVEPOINT ->
          nativeFormat(pass, run)
              ? Action.NextSnapshot.NATIVE_SAVEPOINT
              : Action.NextSnapshot.CANONICAL_SAVEPOINT;
    };
  }

  private static StopMethod method(Pass pass, Run run, boolean keepState) {
    Storage storage = run.storage();
    if (!keepState || run.launch().checkpointing() == Checkpointing.NEVER) {
      return StopMethod.CANCEL;
    }
    boolean savepoint =
        pass.intent.deletedAt() != null
            ? pass.policy.savepointOnDeletion()
            : (pass.policy.upgradeMode() == UpgradeMode.SAVEPOINT && !savepointsGivenUp(pass, run))
                || checkpointTooOld(pass, run);
    if (!savepoint && Durability.ofCheckpoints(pass, run)) {
      return StopMethod.CHECKPOINT;
    }
    return storage.stopDirectory() != null ? StopMethod.SAVEPOINT : StopMethod.CANCEL;
  }

  /** A spec that names no mode asks only that the state be kept, which a checkpoint does too. */
  private static boolean savepointsGivenUp(Pass pass, Run run) {
    RetryState failures = run.stop() == null ? null : setback(pass, run.stop());
    return !pass.policy.modeWritten() && failures != null && failures.count() >= Report.REPEATED;
  }

  /** Once a savepoint is under way for this reason, a newer checkpoint changes nothing. */
  private static boolean checkpointTooOld(Pass pass, Run run) {
    Duration limit =
        Stream.of(pass.policy.upgrading().maxCheckpointAge(), pass.policy.restoring().maxStateAge())
            .flatMap(Optional::stream)
            .reduce(Patience::shorter)
            .orElse(null);
    KnownJob job = pass.job(run);
    if (limit == null || job == null) {
      return false;
    }
    Stop stop = run.stop();
    return (stop != null && stop.underWay() && stop.method() == StopMethod.SAVEPOINT)
        || pass.elapsed(
            Objects.requireNonNullElse(job.details().checkpointAt(), run.launch().releasedAt()),
            limit);
  }

  private static Report savepointIfPossible(Pass pass, Run run) {
    if (pass.job(run) == null) {
      return RunReport.unreachable(pass, run, Phase.STOPPING)
          .and(
              "To replace the job from its last checkpoint, set spec.job.upgradeMode to last-state.");
    }
    Stop last = run.stop();
    RetryState setback = last == null ? null : setback(pass, last);
    if (!pass.healthy(run)) {
      // Our own failed request makes the job restart. Any other job that is not running cannot
      // take a savepoint, and is replaced from its newest state.
      boolean failingOver =
          last != null
              && last.closedAt() != null
              && last.setback() != null
              && !pass.elapsed(last.closedAt(), Patience.FAILOVER);
      if (last != null && failingOver) {
        return report(last);
      }
      return pass.policy.upgrading().lastStateFallback()
              || pass.policy.upgradeMode() != UpgradeMode.SAVEPOINT
              || pass.intent.deletedAt() != null
          ? begin(pass, run, StopMethod.CANCEL)
          : Report.of(
                  Phase.STOPPING,
                  Reason.SAVEPOINT_FAILED,
                  "The job is not running, so it can take no savepoint, and the spec turns the fallback off. To replace it from its last checkpoint, set spec.job.upgradeMode to last-state.")
              .stalling();
    }
    if (setback != null && setback.retryAt() != null && !pass.reached(setback.retryAt())) {
      return Report.of(Phase.STOPPING, setback);
    }
    return begin(pass, run, StopMethod.SAVEPOINT);
  }

  private static Report begin(Pass pass, Run run, StopMethod method) {
    Stop last = run.stop();
    int serial = last == null ? 1 : last.serial() + 1;
    // A deletion goes on when status cannot be written, so two methods can have one serial.
    String triggerId = Ids.trigger(run.attempt().jobId(), "stop by " + method, serial);
    String directory =
        method == StopMethod.SAVEPOINT ? run.storage().stopDirectory() + "/" + triggerId : null;
    boolean wasHealthy =
        pass.healthy(run) || (last != null && last.underWay() && last.wasHealthy());
    Stop stop =
        new Stop(
            method,
            serial,
            triggerId,
            directory,
            pass.now,
            wasHealthy,
            last == null ? null : setback(pass, last),
            null);
    pass.current = run.withStop(stop);
    pass.actions.removeIf(Action.Checkpoint.class::isInstance);
    send(pass, run, stop);
    Report report = report(stop);
    if (!report.problem()) {
      pass.tell("Stopping", "Job " + run.attempt().jobId() + ": " + report.message());
    }
    return report;
  }

  private static void send(Pass pass, Run run, Stop stop) {
    Trigger trigger = trigger(pass, run.withStop(stop));
    if (trigger != null && trigger.state() != Trigger.State.UNKNOWN) {
      return;
    }
    int cluster = run.attempt().cluster();
    String jobId = run.attempt().jobId();
    pass.act(
        switch (stop.method()) {
          case SAVEPOINT ->
              new Action.Savepoint(
                  cluster,
                  jobId,
                  stop.triggerId(),
                  Objects.requireNonNull(stop.directory()),
                  nativeFormat(pass, run),
                  true,
                  pass.intent.deletedAt() != null && pass.policy.deletion().drain());
          case CHECKPOINT -> new Action.Checkpoint(cluster, jobId, stop.triggerId(), false);
          case CANCEL -> new Action.Cancel(cluster, jobId);
        });
  }

  private static boolean checkpointTried(Pass pass, Run run, Stop stop) {
    Trigger trigger = trigger(pass, run);
    return (trigger != null
            && (trigger.state() == Trigger.State.SUCCEEDED
                || trigger.state() == Trigger.State.FAILED))
        || pass.elapsed(
            stop.requestedAt(),
            Patience.shorter(
                run.launch().checkpointTimeout(),
                pass.intent.deletedAt() == null
                    ? Patience.OPTIONAL_CHECKPOINT
                    : Patience.CHECKPOINT_ON_DELETION));
  }

  /**
   * What the job does during its last checkpoint is done again by its successor. After a slow one,
   * an incremental checkpoint has little left to write.
   */
  private static boolean worthAnother(Pass pass, Run run, Stop stop) {
    Trigger trigger = trigger(pass, run);
    return stop.serial() == 1
        && pass.intent.deletedAt() == null
        && trigger != null
        && trigger.state() == Trigger.State.SUCCEEDED
        && pass.now.isAfter(stop.requestedAt().plus(Patience.QUICK_CHECKPOINT));
  }

  private static @Nullable String savepointFailure(Pass pass, Run run, Stop stop) {
    Trigger trigger = trigger(pass, run);
    Trigger.State state = trigger == null ? null : trigger.state();
    if (trigger != null && state == Trigger.State.FAILED) {
      return trigger.detail();
    }
    if (state == Trigger.State.UNKNOWN && pass.elapsed(stop.requestedAt(), Patience.REQUEST)) {
      return "Flink did not take the request";
    }
    // Flink's own timeout comes first, unless the savepoint hangs where that does not reach.
    Duration limit = run.launch().checkpointTimeout().plus(Patience.REQUEST);
    return pass.elapsed(stop.requestedAt(), limit)
        ? "Flink reported no result in " + limit.toSeconds() + " s"
        : null;
  }

  /** An edit of the spec earns a fresh set of tries. */
  private static @Nullable RetryState setback(Pass pass, Stop stop) {
    RetryState setback = stop.setback();
    return setback != null && setback.generation() == pass.intent.generation() ? setback : null;
  }
}
