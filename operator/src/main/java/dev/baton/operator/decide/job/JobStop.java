package dev.baton.operator.decide.job;

import dev.baton.api.config.OptionKeys;
import dev.baton.api.spec.UpgradeMode;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.Run;
import dev.baton.api.status.SnapshotOperation;
import dev.baton.api.status.Stop;
import dev.baton.api.status.StopMethod;
import dev.baton.operator.decide.cluster.JobManagers;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.Retries;
import dev.baton.operator.decide.model.Ids;
import dev.baton.operator.decide.model.Phase;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.observation.FlinkView.KnownJob;
import dev.baton.operator.observation.FlinkView.Trigger;
import java.time.Duration;
import java.util.Optional;

/**
 * Stops the active job. Each request is stored with its trigger id before it is sent, so sending it
 * again is harmless. The job's end is noticed by a later decision.
 */
public final class JobStop {
  private JobStop() {}

  /** Does what can be done now towards a stopped job, and says what is being waited for. */
  public static Verdict.Wait advance(Draft draft, boolean keepState) {
    if (keepState) {
      Durability.useDurableDirectories(draft);
    }
    if (draft.job().state() == RunState.STOPPING
        && draft.job().isHealthy()
        && checkpointFailed(draft)) {
      StopMethods.noteFailedCheckpoint(draft);
    }
    StopMethod method = StopMethods.choose(draft, keepState);
    if (draft.job().state() == RunState.STOPPING) {
      return Verdict.waiting(continueStop(draft, method));
    }
    if (!draft.deleted()) {
      // The job is left running if a stop would lose its state, or if no job could follow it.
      Optional<Report> refusal = keepState ? Durability.refusal(draft) : Optional.empty();
      if (refusal.isPresent()) {
        return Verdict.waitingIn(Phase.WAITING, refusal.get());
      }
      Optional<Report> lostNode =
          draft.job().isHealthy() ? SilentTaskManagers.onLostNodes(draft) : Optional.empty();
      if (lostNode.isPresent()) {
        return Verdict.waiting(lostNode.get());
      }
    }
    SnapshotOperation snapshot = draft.snapshots().inProgress();
    if (snapshot != null && waitsFor(draft, snapshot, method)) {
      return Verdict.waiting(
          Reason.STOPPING,
          "Waiting for the FlinkStateSnapshot "
              + snapshot.name()
              + ", which is in progress. To stop without waiting, set "
              + OptionKeys.IGNORE_PENDING_SAVEPOINT
              + ".");
    }
    if (method != StopMethod.CANCEL && isStarting(draft)) {
      return Verdict.waiting(
          Reason.STOPPING,
          "Waiting for the job to start, so that it can be stopped with its state.");
    }
    if (method == StopMethod.SAVEPOINT
        && !draft.deleted()
        && TaskFailures.interruptedAt(draft)
            .filter(at -> !draft.elapsed(at, Timeouts.INTERRUPTION))
            .isPresent()) {
      return Verdict.waiting(
          Reason.STOPPING,
          "Waiting for the job to come back from a failover, so that it can take a savepoint.");
    }
    if (draft.job().state() == RunState.RELEASED) {
      // The submission may still be on its way to Flink, so a cancellation would prove nothing.
      RunEnd.giveUp(
          draft, Outcome.STOPPED, "Job " + draft.job().id() + " is given up before it was seen.");
      return Verdict.waitingIn(
          Phase.FENCING, Report.of(Reason.FENCING, "Making sure that the job cannot start."));
    }
    return Verdict.waiting(
        method == StopMethod.SAVEPOINT
            ? requestSavepointIfPossible(draft)
            : request(draft, draft.job().isHealthy() ? method : StopMethod.CANCEL));
  }

  /**
   * Lets the job run on if its stop has come no further than the last checkpoint. A savepoint or a
   * cancellation that Flink has been asked for cannot be called off.
   */
  public static void callOff(Draft draft) {
    if (draft.job().state() == RunState.STOPPING
        && StopRequests.last(draft).method() == StopMethod.CHECKPOINT) {
      draft.job().closeStop(StopRequests.last(draft));
    }
  }

  /** Whether a stopping job is about to be cancelled although its last checkpoint has failed. */
  public static boolean checkpointFailed(Draft draft) {
    Stop stop = StopRequests.last(draft);
    return stop.method() == StopMethod.CHECKPOINT
        && checkpointTried(draft, stop)
        && !triggerIs(draft, Trigger.State.SUCCEEDED);
  }

  /** Whether a stopping job has completed its last checkpoint, and may still take a second one. */
  public static boolean checkpointCompleted(Draft draft) {
    Stop stop = StopRequests.last(draft);
    return stop.method() == StopMethod.CHECKPOINT
        && !stop.secondCheckpoint()
        && triggerIs(draft, Trigger.State.SUCCEEDED);
  }

  /** Goes on with the request that is under way, or replaces it with the one that is due now. */
  private static Report continueStop(Draft draft, StopMethod method) {
    Stop stop = StopRequests.last(draft);
    if (stop.method() == StopMethod.CANCEL) {
      return StopRequests.report(stop);
    }
    if (stop.method() != method) {
      return request(draft, method);
    }
    if (method == StopMethod.CHECKPOINT && checkpointTried(draft, stop)) {
      return request(draft, worthAnotherCheckpoint(draft, stop) ? method : StopMethod.CANCEL);
    }
    StopRequests.call(draft, stop).ifPresent(draft::send);
    return StopRequests.report(stop);
  }

  /**
   * A stop with a savepoint waits for a snapshot in progress however long that takes. Any other
   * stop has to work even when snapshots hang, so it waits for a limited time.
   */
  private static boolean waitsFor(Draft draft, SnapshotOperation snapshot, StopMethod method) {
    return draft.job().isHealthy()
        && !draft.policy().snapshots().ignorePending()
        && (method == StopMethod.SAVEPOINT
            || !draft.elapsed(snapshot.requestedAt(), Timeouts.OPTIONAL_CHECKPOINT));
  }

  private static boolean isStarting(Draft draft) {
    Run run = draft.job().run();
    KnownJob job = draft.flinkJob(run);
    return !run.proven()
        && !draft.job().isHealthy()
        && (job == null || job.failure() == null)
        && !draft.elapsed(run.launch().releasedAt(), Timeouts.REQUEST);
  }

  private static Report requestSavepointIfPossible(Draft draft) {
    Run run = draft.job().run();
    if (draft.flinkJob(run) == null) {
      return JobManagers.unreachable(draft, run.attempt().cluster())
          .and(
              "To replace the job from its last checkpoint, set spec.job.upgradeMode to last-state.");
    }
    if (draft.job().isHealthy()) {
      RetryState failures = StopMethods.savepointFailures(draft);
      return failures != null && Retries.backingOff(draft, failures)
          ? Report.of(failures)
          : request(draft, StopMethod.SAVEPOINT);
    }
    // A failed savepoint makes the job restart, so it gets time to come back.
    Stop last = run.stop();
    if (last != null
        && last.closedAt() != null
        && last.setback() != null
        && !draft.elapsed(last.closedAt(), Timeouts.FAILOVER)) {
      return StopRequests.report(last);
    }
    // Any other job that is not running can take no savepoint, so it is cancelled and its newest
    // state is used.
    return draft.policy().upgrading().lastStateFallback()
            || draft.policy().upgradeMode() != UpgradeMode.SAVEPOINT
            || draft.deleted()
        ? request(draft, StopMethod.CANCEL)
        : Report.of(
                Reason.SAVEPOINT_FAILED,
                "The job is not running, so it can take no savepoint, and the spec turns the fallback off. To replace it from its last checkpoint, set spec.job.upgradeMode to last-state.")
            .stalling();
  }

  private static Report request(Draft draft, StopMethod method) {
    Run run = draft.job().run();
    Stop last = run.stop();
    int serial = last == null ? 1 : last.serial() + 1;
    // A deletion goes on when status cannot be written, so two methods can have one serial.
    String triggerId = Ids.trigger(run.attempt().jobId(), "stop by " + method, serial);
    Stop stop =
        new Stop(
            method,
            serial,
            triggerId,
            method == StopMethod.SAVEPOINT ? run.storage().stopDirectory() + "/" + triggerId : null,
            draft.now(),
            TaskFailures.works(draft) || (last != null && last.underWay() && last.wasHealthy()),
            StopMethods.savepointFailures(draft),
            null,
            TaskFailures.failingSince(draft).orElse(null),
            method == StopMethod.CHECKPOINT
                && last != null
                && last.underWay()
                && last.method() == method);
    draft.job().requestStop(stop);
    StopRequests.call(draft, stop).ifPresent(draft::send);
    Report report = StopRequests.report(stop);
    if (!report.isProblem()) {
      draft.inform("Stopping", "Job " + run.attempt().jobId() + ": " + report.message());
    }
    return report;
  }

  private static boolean checkpointTried(Draft draft, Stop stop) {
    Duration limit =
        Timeouts.shorter(
            draft.job().launch().checkpointTimeout(),
            draft.deleted() ? Timeouts.CHECKPOINT_ON_DELETION : Timeouts.OPTIONAL_CHECKPOINT);
    return triggerIs(draft, Trigger.State.SUCCEEDED)
        || triggerIs(draft, Trigger.State.FAILED)
        || draft.elapsed(stop.requestedAt(), limit);
  }

  /**
   * What the job does during its last checkpoint is done again by its successor. After a slow one,
   * an incremental checkpoint has little left to write, so a second one leaves less to repeat.
   */
  private static boolean worthAnotherCheckpoint(Draft draft, Stop stop) {
    return checkpointCompleted(draft)
        && !draft.deleted()
        && draft.now().isAfter(stop.requestedAt().plus(Timeouts.QUICK_CHECKPOINT));
  }

  private static boolean triggerIs(Draft draft, Trigger.State state) {
    Trigger trigger = StopRequests.trigger(draft);
    return trigger != null && trigger.state() == state;
  }
}
