package dev.baton.operator.decide.restore;

import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.Origin;
import dev.baton.api.status.OriginKind;
import dev.baton.api.status.Run;
import dev.baton.api.status.Storage;
import dev.baton.api.status.StoredSnapshot;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.goal.Rollbacks;
import dev.baton.operator.decide.job.Durability;
import dev.baton.operator.decide.job.StopMethods;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.RestorePoint;
import dev.baton.operator.decide.model.RunState;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.restore.SearchResult.Located;
import dev.baton.operator.decide.restore.SearchResult.Unresolved;
import dev.baton.operator.decide.snapshot.SnapshotRequests;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.SubmitterState;
import dev.baton.operator.observation.SubmitterState.Answer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the state that the candidate is to start from, wherever its origin says to look. */
public final class StateSearch {
  private StateSearch() {}

  /** Searches under a name of its own, so that the answer to an earlier search is not reused. */
  public static SearchResult run(Draft draft, String name) {
    Start goal = draft.candidate().goal();
    Origin origin = goal.origin();
    // An answer from before the run's first checkpoint would look like lost state after it.
    Long remembered = draft.job().exists() ? draft.job().run().progress().checkpointId() : null;
    String id =
        name + "-" + draft.intent().generation() + "-" + Objects.requireNonNullElse(remembered, 0L);
    if (origin.kind() == OriginKind.PATH) {
      return StorageQueries.named(draft, origin, id);
    }
    if (!draft.job().exists()) {
      return PredecessorState.search(draft, id);
    }
    if (origin.kind() == OriginKind.EMPTY) {
      Verdict verdict = UnseenEnd.beforeEmptyStart(draft, id + "-end");
      return verdict.isDone() ? SearchResult.empty() : new Unresolved(verdict);
    }
    SearchResult newest = newestOf(draft, id, draft.job().run());
    Fallback target = draft.job().rollbackTarget();
    if (target != null && Rollbacks.returnsToTarget(draft, goal) && newest.isEmpty()) {
      // The failed version started empty, so the state to return to lies with the run before it.
      return newestOf(draft, id + "-fallback", target.run());
    }
    return newest;
  }

  /** The run's own newest snapshot or, if it has none, the one that it started from. */
  private static SearchResult newestOf(Draft draft, String id, Run run) {
    Action.Search question = question(draft, id, run);
    if (question.run() == null && question.otherwise() == null) {
      return withoutOwnSnapshot(draft, run, RestorePoint.EMPTY);
    }
    Answer answer = StorageQueries.answer(draft, id).orElse(null);
    if (answer == null) {
      return new Unresolved(StorageQueries.ask(draft, question));
    }
    SubmitterState.Found found = answer.snapshot();
    boolean own = found != null && (found.own() || finalSavepoint(run) != null);
    if (run.equals(draft.job().run())) {
      Verdict verdict = UnseenEnd.beforeRestore(draft, id, answer, own);
      if (!verdict.isDone()) {
        return new Unresolved(verdict);
      }
    }
    String error = answer.error() != null ? answer.error() : missing(run, found);
    SearchResult result =
        StorageQueries.judge(draft, draft.candidate().origin(), answer, error, own);
    if (!(result instanceof Located located)
        || (located.point().found() == null && located.point().warning() != null)) {
      return result;
    }
    SearchResult usable = own ? result : withoutOwnSnapshot(draft, run, located.point());
    return found == null || StateAge.isExempt(draft, run, own)
        ? usable
        : StateAge.unlessTooOld(draft, found, usable);
  }

  private static SearchResult withoutOwnSnapshot(Draft draft, Run run, RestorePoint source) {
    if (RunState.of(run).hasEnded()
        && draft.candidate().origin().kind() == OriginKind.NEWEST
        && Durability.hadStateWithoutDirectory(run)) {
      return new Unresolved(
          Verdict.dropAndRetry(Reason.STATE_NOT_DURABLE, Durability.whyNotDurable(run)));
    }
    boolean mayHaveHadState =
        run.launch().checkpointing() != Checkpointing.NEVER
            && run.proven()
            && run.storage().checkpointDirectory() == null;
    return new Located(
        mayHaveHadState
            ? RestorePoint.dropping(source.found(), "the last run had no checkpoint directory.")
            : source);
  }

  private static Action.Search question(Draft draft, String id, Run run) {
    int attempt = draft.candidate().attempt().number();
    Storage storage =
        run.storage().withSavepointDirectories(SnapshotRequests.directories(draft, run));
    if (finalSavepoint(run) != null) {
      // A standby JobManager may have run the job on from before that savepoint, and past it.
      boolean rerunnable = ClusterView.failsOver(run.launch().jobManagerProcess());
      return new Action.Search(
          attempt,
          id,
          Action.Scope.RUN,
          rerunnable ? new Action.Searched(run.attempt().jobId(), storage) : null,
          finalSavepoint(run));
    }
    StoredSnapshot restoredFrom = run.launch().restoredFrom();
    boolean nowhere =
        storage.checkpointDirectory() == null
            && storage.stopDirectory() == null
            && storage.archiveDirectory() == null;
    Action.NextSnapshot next =
        RunState.of(run).isActive()
                && !draft.candidate().checkedEarlier()
                && draft.candidate().goal().stopsWithState()
            ? StopMethods.nextSnapshot(draft)
            : Action.NextSnapshot.NONE;
    return new Action.Search(
        attempt,
        id,
        Action.Scope.RUN,
        nowhere
            ? null
            : new Action.Searched(run.attempt().jobId(), storage, run.stop() == null, next),
        restoredFrom == null ? null : restoredFrom.path());
  }

  /**
   * Says what is missing if storage shows less than status remembers. That is an error, and is
   * never taken for a job without state.
   */
  private static @Nullable String missing(Run run, SubmitterState.@Nullable Found found) {
    Long remembered = run.progress().checkpointId();
    String directory = run.storage().checkpointDirectory();
    if (remembered == null
        || directory == null
        || finalSavepoint(run) != null
        || (found != null && found.own() && found.checkpointId() >= remembered)) {
      return null;
    }
    return "the job completed checkpoint " + remembered + ", but nothing as new is in " + directory;
  }

  private static @Nullable String finalSavepoint(Run run) {
    return run.end() == null ? null : run.end().savepoint();
  }
}
