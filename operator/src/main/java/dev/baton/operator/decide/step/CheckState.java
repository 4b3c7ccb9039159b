package dev.baton.operator.decide.step;

import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.Run;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Verdict;
import dev.baton.operator.decide.restore.SearchResult;
import dev.baton.operator.decide.restore.SearchResult.Located;
import dev.baton.operator.decide.restore.StateSearch;

/**
 * Has the submitter compare the new job with the snapshot that it would restore, while the old job
 * still runs. That also shows that the new pods can reach the storage.
 */
public final class CheckState implements Step<Start> {
  @Override
  public Verdict take(Draft draft, Start goal) {
    SearchResult result = StateSearch.run(draft, "check");
    if (goal.stopsWithState()
        && result instanceof Located located
        && !located.point().own()
        && usesDirectoryOfSpec(draft)) {
      return Verdict.dropAndRetry(
          Reason.STORAGE_UNREACHABLE,
          "The running job was started without a state directory, and no savepoint of it appeared in "
              + draft.job().storage().stopDirectory()
              + ". Use a directory that its pods reach too, or set spec.job.upgradeMode to stateless for one upgrade.");
    }
    return result.verdict();
  }

  /** Whether the old job is to be stopped into a directory that it was not started with. */
  private static boolean usesDirectoryOfSpec(Draft draft) {
    Run run = draft.job().run();
    return !run.storage().recorded()
        && run.storage().stopDirectory() != null
        && draft.job().isHealthy()
        && run.launch().checkpointing() != Checkpointing.NEVER;
  }
}
