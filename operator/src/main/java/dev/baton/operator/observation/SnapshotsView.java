package dev.baton.operator.observation;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A job's FlinkStateSnapshots, and whatever else decides which of its state may be deleted.
 *
 * @param snapshots those that name the job, the oldest first
 * @param initial the one that the spec names to start from, if it exists
 * @param namedElsewhere the paths and FlinkStateSnapshots that the namespace's other resources name
 * @param canSweep whether the sweeper, which deletes old state, can be started now
 */
public record SnapshotsView(
    List<SnapshotView> snapshots,
    @Nullable SnapshotView initial,
    Set<String> namedElsewhere,
    boolean canSweep,
    SweeperView sweeper) {
  public static final SnapshotsView EMPTY =
      new SnapshotsView(List.of(), null, Set.of(), false, SweeperView.UNSEEN);

  public Optional<SnapshotView> find(String uid) {
    return snapshots.stream().filter(snapshot -> snapshot.uid().equals(uid)).findFirst();
  }
}
