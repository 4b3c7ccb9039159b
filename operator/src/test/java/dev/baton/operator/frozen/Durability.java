package dev.baton.operator.frozen;

import dev.baton.api.config.OptionKeys;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.End;
import dev.baton.api.status.Launch;
import dev.baton.api.status.Run;
import dev.baton.api.status.Storage;
import dev.baton.operator.observation.RevisionView;
import org.jspecify.annotations.Nullable;

/** Keeps a job that takes checkpoints from being replaced when they would be lost with its pods. */
final class Durability {
  private Durability() {}

  /** Whether the run's checkpoints outlive its pods. */
  static boolean ofCheckpoints(Pass pass, Run run) {
    return durable(pass, run, run.storage().checkpointDirectory());
  }

  /** Why the run's state cannot be carried on; null if it can, or if there is none to keep. */
  static @Nullable Report refusal(Pass pass, Run run) {
    End end = run.end();
    if (!hasState(run) || !pass.policy.keepsState() || ofCheckpoints(pass, run)) {
      return null;
    }
    // A savepoint will do, if the job can take one or may have taken one.
    boolean saved =
        end == null
            ? durable(pass, run, Stopping.stopDirectory(pass, run))
                && (pass.healthy(run) || run.stopping())
            : durable(pass, run, run.storage().stopDirectory());
    return saved ? null : Report.of(Phase.WAITING, Reason.STATE_NOT_DURABLE, message(run));
  }

  /** Whether a run for which storage shows no snapshot is known to have had state all the same. */
  static boolean lostWith(Run run) {
    Storage storage = run.storage();
    return storage.checkpointDirectory() == null
        && (hasState(run)
            || (!storage.recorded()
                && storage.stopDirectory() != null
                && run.launch().checkpointing() != Checkpointing.NEVER));
  }

  static String message(Run run) {
    String directory = run.storage().checkpointDirectory();
    String cause =
        "Job "
            + run.attempt().jobId()
            + " keeps its state "
            + (directory == null
                ? "in no directory"
                : "in " + directory + ", which is local to its pods");
    return cause
        + (run.end() == null
            ? ", so it is not stopped. To keep the state, set "
                + OptionKeys.CHECKPOINT_DIRECTORY
                + " to storage that its pods already share. To drop it, set spec.job.upgradeMode to stateless."
            : ", and has ended without a savepoint. To start it empty, set spec.job.upgradeMode to stateless. To start it from a snapshot, set spec.job.initialSavepointPath and change spec.job.savepointRedeployNonce.");
  }

  /** A job that takes no checkpoints, and started from no snapshot, shows no sign of any. */
  private static boolean hasState(Run run) {
    Launch launch = run.launch();
    return (launch.checkpointing() == Checkpointing.PERIODIC
            || (launch.checkpointing() == Checkpointing.ON_REQUEST
                && launch.restoredFrom() != null))
        && run.progress().provenAt() != null
        && !Reruns.finished(run);
  }

  static boolean durable(Pass pass, Run run, @Nullable String directory) {
    RevisionView revision = pass.seen.revisions().get(run.attempt().version().revision());
    return directory != null && (revision == null || !revision.mounts().isLocalToPods(directory));
  }
}
