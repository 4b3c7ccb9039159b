package dev.baton.operator.frozen;

import dev.baton.api.config.SnapshotPolicy;
import dev.baton.api.status.SnapshotTriggerType;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.SnapshotView;
import java.util.Comparator;
import java.util.List;

/** Gives up the listed snapshots that nobody asked for, once they are too many or too old. */
final class History {
  /** Without a retention only the listings are bounded, and their data stays. */
  private static final int MOST_LISTED = 10;

  private History() {}

  static void expire(Pass pass) {
    SnapshotPolicy.History policy = pass.policy.snapshots().history();
    if (!policy.cleanUp() || pass.intent.spec() == null || pass.inDowntime()) {
      return;
    }
    List<SnapshotView> newestFirst =
        pass.snapshotsView().snapshots().stream()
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
    Needs needs = new Needs(pass);
    int restorable = 0;
    int failures = 0;
    int checkpoints = 0;
    for (SnapshotView snapshot : newestFirst) {
      boolean expired;
      if (snapshot.path() == null) {
        expired = ++failures > 1;
      } else if (snapshot.occasion() == SnapshotTriggerType.PERIODIC && !snapshot.savepoint()) {
        // Flink has deleted the earlier ones.
        expired = ++checkpoints > 1;
      } else {

        expired =
            ++restorable > 1
                && (policy.limited()
                    ? restorable > policy.maxCount().orElse(Integer.MAX_VALUE)
                        || policy
                            .maxAge()
                            .filter(age -> pass.elapsed(snapshot.takenAt(), age))
                            .isPresent()
                    : restorable > MOST_LISTED && !snapshot.disposable());
      }
      if (expired && needs.needing(snapshot) == null) {
        boolean dispose =
            snapshot.savepoint()
                && snapshot.path() != null
                && policy.limited()
                && policy.disposeOnDelete().orElse(true);
        pass.write(new Action.ExpireSnapshot(snapshot.name(), snapshot.uid(), dispose));
      }
    }
  }
}
