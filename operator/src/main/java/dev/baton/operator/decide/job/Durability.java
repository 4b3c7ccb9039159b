package dev.baton.operator.decide.job;

import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.SharedMounts;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.Launch;
import dev.baton.api.status.Run;
import dev.baton.api.status.Storage;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.decide.model.SnapshotPaths;
import dev.baton.operator.observation.RevisionView;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says whether the current job's state would outlive its pods, and where a savepoint would. */
public final class Durability {
  private Durability() {}

  /** Refuses to replace a job that has state which its successor could not restore. */
  public static Optional<Report> refusal(Draft draft) {
    Run run = draft.job().run();
    if (!hasState(run) || !draft.policy().keepsState() || checkpointsAreDurable(draft)) {
      return Optional.empty();
    }
    // A savepoint will do, if the job can take one or may have taken one.
    boolean saved =
        draft.job().isActive()
            ? durable(draft, stopDirectory(draft)) && (draft.job().isHealthy() || run.stopping())
            : durable(draft, run.storage().stopDirectory());
    return saved
        ? Optional.empty()
        : Optional.of(Report.of(Reason.STATE_NOT_DURABLE, whyNotDurable(run)));
  }

  /** Whether a run for which storage shows no snapshot is known to have had state all the same. */
  public static boolean hadStateWithoutDirectory(Run run) {
    Storage storage = run.storage();
    return storage.checkpointDirectory() == null
        && (hasState(run)
            || (!storage.recorded()
                && storage.stopDirectory() != null
                && run.launch().checkpointing() != Checkpointing.NEVER));
  }

  public static String whyNotDurable(Run run) {
    String directory = run.storage().checkpointDirectory();
    String cause =
        "Job "
            + run.attempt().jobId()
            + " keeps its state "
            + (directory == null
                ? "in no directory"
                : "in " + directory + ", which is local to its pods");
    return cause
        + (RunState.of(run).isActive()
            ? ", so it is not stopped. To keep the state, set "
                + OptionKeys.CHECKPOINT_DIRECTORY
                + " to storage that its pods already share. To drop it, set spec.job.upgradeMode to stateless."
            : ", and has ended without a savepoint. To start it empty, set spec.job.upgradeMode to stateless. To start it from a snapshot, set spec.job.initialSavepointPath and change spec.job.savepointRedeployNonce.");
  }

  /**
   * Makes the run's record name only directories that outlive its pods. A job that has none is
   * given the spec's savepoint directory. Nothing shows that its pods can reach that, so the check
   * of its successor insists on seeing a savepoint there.
   */
  public static void useDurableDirectories(Draft draft) {
    Storage storage = draft.job().storage();
    String directory = stopDirectory(draft);
    boolean own = Objects.equals(directory, storage.stopDirectory());
    if (!own || (storage.checkpointDirectory() != null && !checkpointsAreDurable(draft))) {
      draft
          .job()
          .recordStorage(
              new Storage(
                  null,
                  directory,
                  storage.archiveDirectory(),
                  own && storage.recorded(),
                  storage.savepointDirectories()));
    }
  }

  /** Whether the job has a directory of its own from which other pods could take its state. */
  public static boolean canTakeStateAlong(Draft draft) {
    return canTakeStateAlong(draft.job().storage(), mounts(draft));
  }

  /** The same, for a run whose pods have these mounts. */
  public static boolean canTakeStateAlong(Storage storage, SharedMounts mounts) {
    return storage.recorded()
        && (durable(mounts, storage.checkpointDirectory())
            || durable(mounts, storage.stopDirectory()));
  }

  /** Whether the job's checkpoints outlive its pods. */
  public static boolean checkpointsAreDurable(Draft draft) {
    return durable(draft, draft.job().storage().checkpointDirectory());
  }

  /** Where a savepoint that stops the job would go. */
  private static @Nullable String stopDirectory(Draft draft) {
    Run run = draft.job().run();
    String directory = draft.revisionOfSpec().map(RevisionView::savepointDirectory).orElse(null);
    return (run.storage().recorded() && durable(draft, run.storage().stopDirectory()))
            || directory == null
            || (run.stop() != null && run.stop().directory() != null)
        ? run.storage().stopDirectory()
        : SnapshotPaths.stopDirectory(directory, run.attempt().jobId());
  }

  /** A job that takes no checkpoints, and started from no snapshot, is taken to have no state. */
  private static boolean hasState(Run run) {
    Launch launch = run.launch();
    return (launch.checkpointing() == Checkpointing.PERIODIC
            || (launch.checkpointing() == Checkpointing.ON_REQUEST
                && launch.restoredFrom() != null))
        && run.proven()
        && !Reruns.finished(run);
  }

  private static boolean durable(Draft draft, @Nullable String directory) {
    return durable(mounts(draft), directory);
  }

  private static boolean durable(SharedMounts mounts, @Nullable String directory) {
    return directory != null && !mounts.isLocalToPods(directory);
  }

  private static SharedMounts mounts(Draft draft) {
    RevisionView revision = draft.revision(draft.job().attempt().version());
    return revision == null ? SharedMounts.UNKNOWN : revision.mounts();
  }
}
