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
 * @param claims what other resources of the namespace name: paths, and names of FlinkStateSnapshots
 * @param canSweep whether a sweeper's pod can be made now
 */
public record SnapshotsView(
    List<SnapshotView> snapshots,
    @Nullable SnapshotView initial,
    Set<String> claims,
    boolean canSweep,
    SweeperView sweeper) {
  public static final SnapshotsView EMPTY =
      new SnapshotsView(List.of(), null, Set.of(), false, SweeperView.UNSEEN);

  public Optional<SnapshotView> find(String uid) {
    return snapshots.stream().filter(snapshot -> snapshot.uid().equals(uid)).findFirst();
  }
}
