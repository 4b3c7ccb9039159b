package dev.baton.operator.decide.step;

import dev.baton.api.status.ClusterState;
import dev.baton.api.status.Run;
import dev.baton.operator.decide.cluster.LostNodes;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.hosting.ClusterStates;
import dev.baton.operator.decide.job.JobStop;
import dev.baton.operator.decide.model.Goal.Delete;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.track.RunTracker;
import dev.baton.operator.observation.FlinkView;
import java.time.Duration;
import java.time.Instant;

/**
 * Stops a deleted resource's job with a last checkpoint or, if the spec asks, a savepoint. The time
 * limits count from the deletion, so they hold even if no status can be written.
 */
public final class SaveFinalState implements Step<Delete> {
  @Override
  public Verdict take(Draft draft, Delete goal) {
    Verdict verdict =
        draft.policy().savepointOnDeletion()
            ? savepoint(draft, goal.deletedAt())
            : lastCheckpoint(draft, goal.deletedAt());
    if (!verdict.isDone()) {
      ClusterStates.update(draft);
      LostNodes.forceOutPods(draft);
    }
    return verdict;
  }

  /**
   * A later resource of this name goes on from that checkpoint, and so repeats little. The
   * cancellation that follows it also puts the job's end into Flink's archive.
   */
  private static Verdict lastCheckpoint(Draft draft, Instant deletedAt) {
    if (!draft.job().isActive()) {
      return Verdict.done();
    }
    Run run = draft.job().run();
    if (!draft.policy().keepsState()
        || !run.storage().recorded()
        || !run.seen()
        || draft.clusterView(run.attempt()).flink() instanceof FlinkView.Silent
        || draft.elapsed(deletedAt, Timeouts.CHECKPOINT_ON_DELETION.plus(Timeouts.REQUEST))) {
      return Verdict.done();
    }
    RunTracker.track(draft);
    return RunTracker.tooLittleIsKnown(draft)
        ? Verdict.waiting(Reason.DELETING, "Stopping the job.")
        : stop(draft);
  }

  private static Verdict savepoint(Draft draft, Instant deletedAt) {
    if (!draft.job().exists()
        || draft.clusters().all().stream().allMatch(each -> each.state() == ClusterState.RETIRED)) {
      return Verdict.done();
    }
    RunTracker.track(draft);
    Duration limit = draft.job().launch().checkpointTimeout().plus(Timeouts.SHORT_OUTAGE);
    if (draft.job().isActive() && !draft.elapsed(deletedAt, limit)) {
      Verdict verdict =
          RunTracker.tooLittleIsKnown(draft)
              ? Verdict.waiting(Reason.DELETING, "Stopping the job with a savepoint.")
              : stop(draft);
      if (!verdict.isDone()) {
        return verdict;
      }
    }
    announceResult(draft);
    return Verdict.done();
  }

  private static Verdict stop(Draft draft) {
    if (!draft.job().isActive()) {
      return Verdict.done();
    }
    String progress = JobStop.advance(draft, true).report().message();
    return draft.job().isActive() ? Verdict.waiting(Reason.DELETING, progress) : Verdict.done();
  }

  private static void announceResult(Draft draft) {
    String job = "Job " + draft.job().id();
    String savepoint = draft.job().hasEnded() ? draft.job().end().savepoint() : null;
    if (savepoint != null) {
      draft.inform("SavepointOnDeletion", job + " was deleted with the savepoint " + savepoint);
      return;
    }
    String directory = draft.job().storage().checkpointDirectory();
    draft.warn(
        "SavepointOnDeletion",
        job
            + " could take no savepoint before its deletion."
            + (directory == null ? "" : " Its checkpoints are kept in " + directory));
  }
}
