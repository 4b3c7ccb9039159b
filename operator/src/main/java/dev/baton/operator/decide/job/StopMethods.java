package dev.baton.operator.decide.job;

import dev.baton.api.config.Policy;
import dev.baton.api.spec.UpgradeMode;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.JobTraits;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.Run;
import dev.baton.api.status.StagedState;
import dev.baton.api.status.Stop;
import dev.baton.api.status.StopMethod;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.FlinkView.KnownJob;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses how the current job is stopped: by savepoint, by last checkpoint, or by cancelling. */
public final class StopMethods {
  private StopMethods() {}

  static StopMethod choose(Draft draft, boolean keepState) {
    Run run = draft.job().run();
    if (!keepState || run.launch().checkpointing() == Checkpointing.NEVER) {
      return StopMethod.CANCEL;
    }
    boolean savepoint =
        draft.deleted()
            ? draft.policy().savepointOnDeletion()
            : (prefersSavepoint(draft) && !savepointsGivenUp(draft)) || checkpointTooOld(draft);
    if ((!savepoint || everySavepointLacksTimers(run)) && Durability.checkpointsAreDurable(draft)) {
      return StopMethod.CHECKPOINT;
    }
    return run.storage().stopDirectory() != null ? StopMethod.SAVEPOINT : StopMethod.CANCEL;
  }

  /** What a stop that keeps the job's state would take, if it were asked for now. */
  public static Action.NextSnapshot nextSnapshot(Draft draft) {
    return switch (draft.job().isHealthy() ? choose(draft, true) : StopMethod.CANCEL) {
      case CANCEL -> Action.NextSnapshot.NONE;
      case CHECKPOINT -> Action.NextSnapshot.CHECKPOINT;
      case SAVEPOINT ->
          stopsInNativeFormat(draft)
              ? Action.NextSnapshot.NATIVE_SAVEPOINT
              : Action.NextSnapshot.CANONICAL_SAVEPOINT;
    };
  }

  /** What that run would stop with under that policy, if its state is small and nothing fails. */
  public static Action.NextSnapshot usualSnapshot(Policy policy, Run run) {
    if (policy.upgradeMode() != UpgradeMode.SAVEPOINT || everySavepointLacksTimers(run)) {
      return Action.NextSnapshot.CHECKPOINT;
    }
    return nativeFormat(run, policy.nativeSavepoints())
        ? Action.NextSnapshot.NATIVE_SAVEPOINT
        : Action.NextSnapshot.CANONICAL_SAVEPOINT;
  }

  /** The format of a savepoint that names none. */
  public static boolean nativeFormat(Draft draft) {
    return nativeFormat(draft.job().run(), draft.policy().nativeSavepoints());
  }

  /** The running job's state backend may rule a format out, whatever is asked for. */
  public static boolean nativeFormat(Run run, boolean wanted) {
    JobTraits traits = run.launch().traits();
    return traits == null
        ? wanted
        : traits.nativeSavepointsOnly() || (wanted && !traits.heapTimers());
  }

  /** ForSt takes only native savepoints, and those leave out timers that are on the heap. */
  private static boolean everySavepointLacksTimers(Run run) {
    JobTraits traits = run.launch().traits();
    return traits != null && traits.nativeSavepointsOnly() && traits.heapTimers();
  }

  /** The format of the savepoint that stops the job. */
  static boolean stopsInNativeFormat(Draft draft) {
    return nativeFormat(
        draft.job().run(), draft.policy().nativeSavepoints() || quickestStop(draft) != null);
  }

  /** A cluster that recreates the old one has no pods yet, and a repair cannot wait. */
  public static boolean isWorthStaging(Draft draft, Goal.Start goal) {
    return draft.candidate().hasNewCluster()
        && !draft.candidate().recreate()
        && (!goal.repairs() || goal.moves())
        && !draft.policy().stagingTimeout().isZero()
        && draft.job().storage().recorded()
        && draft.job().storage().checkpointDirectory() != null
        && mayLeaveNativeState(draft);
  }

  /** Whether the stop can leave the state in RocksDB's own files, which alone can be staged. */
  private static boolean mayLeaveNativeState(Draft draft) {
    Action.NextSnapshot next = nextSnapshot(draft);
    return next != Action.NextSnapshot.NONE
        && (next != Action.NextSnapshot.CANONICAL_SAVEPOINT || formatIsFree(draft));
  }

  /**
   * A canonical savepoint rewrites all state while the job stands. Once state is large enough to be
   * staged, it gives way to what the submitter has found that the new job can restore.
   */
  private static @Nullable StopMethod quickestStop(Draft draft) {
    StagedState staged = draft.candidate().exists() ? draft.candidate().stagedState() : null;
    return staged != null && formatIsFree(draft) ? staged.quickestStop() : null;
  }

  /** If a checkpoint that was chosen for speed fails, an older one would repeat many records. */
  static void noteFailedCheckpoint(Draft draft) {
    if (quickestStop(draft) == StopMethod.CHECKPOINT) {
      draft.candidate().changeQuickestStop(StopMethod.SAVEPOINT);
    }
  }

  /** An upgrade whose spec asks for a savepoint gets the format that the spec names. */
  private static boolean formatIsFree(Draft draft) {
    return !draft.policy().modeWritten() || draft.candidate().attempt().purpose().relocates();
  }

  /** The job's failed savepoints. Those from before the last edit of the spec do not count. */
  public static @Nullable RetryState savepointFailures(Draft draft) {
    Stop stop = draft.job().run().stop();
    RetryState failures = stop == null ? null : stop.setback();
    return failures != null && failures.generation() == draft.intent().generation()
        ? failures
        : null;
  }

  /** Why savepoints keep failing, if the job cannot be stopped with its state in another way. */
  public static Optional<RetryState> hopelessSavepoints(Draft draft) {
    return Optional.ofNullable(savepointFailures(draft))
        .filter(
            failures ->
                failures.count() >= RetryState.REPEATED
                    && choose(draft, true) == StopMethod.SAVEPOINT);
  }

  /**
   * A move repeats no record, unless the spec accepts that for its upgrades. A spec without a mode
   * asks only for Flink's own guarantees, and with large state a checkpoint is far quicker.
   */
  private static boolean prefersSavepoint(Draft draft) {
    if (!draft.policy().modeWritten() && quickestStop(draft) == StopMethod.CHECKPOINT) {
      return false;
    }
    UpgradeMode mode = draft.policy().upgradeMode();
    return mode == UpgradeMode.SAVEPOINT
        || (mode == UpgradeMode.STATELESS
            && draft.candidate().exists()
            && draft.candidate().attempt().purpose().relocates());
  }

  /**
   * A spec without an upgradeMode asks only that the state be kept, which a checkpoint does too.
   * And pods that are about to be ended would leave the job with an older one.
   */
  private static boolean savepointsGivenUp(Draft draft) {
    RetryState failures = savepointFailures(draft);
    boolean insists = draft.policy().modeWritten() && draft.policy().keepsState();
    return failures != null
        && ((!insists && failures.count() >= RetryState.REPEATED)
            || (draft.drain().isCertain() && draft.policy().upgrading().lastStateFallback()));
  }

  /**
   * Whether the spec wants a savepoint in place of a checkpoint this old. Once that savepoint is
   * under way, a newer checkpoint does not call it off.
   */
  private static boolean checkpointTooOld(Draft draft) {
    Run run = draft.job().run();
    Policy policy = draft.policy();
    Duration limit =
        Stream.of(policy.upgrading().maxCheckpointAge(), policy.restoring().maxStateAge())
            .flatMap(Optional::stream)
            .reduce(Timeouts::shorter)
            .orElse(null);
    KnownJob job = draft.flinkJob(run);
    if (limit == null || job == null) {
      return false;
    }
    Stop stop = run.stop();
    return (stop != null && stop.underWay() && stop.method() == StopMethod.SAVEPOINT)
        || draft.elapsed(
            Objects.requireNonNullElse(job.details().checkpointAt(), run.launch().releasedAt()),
            limit);
  }
}
