package dev.baton.operator.decide.snapshot;

import dev.baton.api.config.SnapshotPolicy;
import dev.baton.api.status.SnapshotTriggerType;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.SnapshotView;
import java.util.Comparator;
import java.util.List;

/**
 * Deletes the FlinkStateSnapshots of upgrades and schedules, once they are too many or too old.
 * That goes on while the job is suspended.
 */
public final class SnapshotHistory {
  /** If the spec sets no limit, only this many resources are kept, but all their data stays. */
  private static final int MOST_KEPT = 10;

  private SnapshotHistory() {}

  public static void expire(Draft draft) {
    SnapshotPolicy.History policy = draft.policy().snapshots().history();
    if (!policy.cleanUp() || draft.intent().spec() == null || draft.inDowntime()) {
      return;
    }
    List<SnapshotView> newestFirst =
        draft.snapshotsView().snapshots().stream()
            .filter(
                each ->
                    each.occasion() != SnapshotTriggerType.MANUAL
                        && !each.deleted()
                        && each.status().isFinal())
            .filter(each -> each.spec().existingPath() == null || each.status().jobId() != null)
            .sorted(Comparator.comparing(SnapshotView::serial).reversed())
            .toList();
    if (newestFirst.size() < 2) {
      return;
    }
    ProtectedState protectedState = new ProtectedState(draft);
    int restorable = 0;
    int failures = 0;
    int checkpoints = 0;
    for (SnapshotView snapshot : newestFirst) {
      boolean expired;
      if (snapshot.path() == null) {
        expired = ++failures > 1;
      } else if (snapshot.occasion() == SnapshotTriggerType.PERIODIC && !snapshot.savepoint()) {
        // Flink has deleted the data of the earlier checkpoints.
        expired = ++checkpoints > 1;
      } else {

        expired =
            ++restorable > 1
                && (policy.limited()
                    ? restorable > policy.maxCount().orElse(Integer.MAX_VALUE)
                        || policy
                            .maxAge()
                            .filter(age -> draft.elapsed(snapshot.takenAt(), age))
                            .isPresent()
                    : restorable > MOST_KEPT && !snapshot.disposable());
      }
      if (expired && protectedState.neededBy(snapshot).isEmpty()) {
        boolean dispose =
            snapshot.savepoint()
                && snapshot.path() != null
                && policy.limited()
                && policy.disposeOnDelete().orElse(true);
        draft.write(new Action.ExpireSnapshot(snapshot.name(), snapshot.uid(), dispose));
      }
    }
  }
}
