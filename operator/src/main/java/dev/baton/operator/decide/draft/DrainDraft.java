package dev.baton.operator.decide.draft;

import dev.baton.api.status.Drain;
import dev.baton.api.status.RetryState;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The move away from nodes that are being drained, which status.drain records. */
public final class DrainDraft {
  private @Nullable Drain drain;

  DrainDraft(@Nullable Drain stored) {
    drain = stored;
  }

  public boolean exists() {
    return drain != null;
  }

  public boolean isOf(int cluster) {
    return drain != null && drain.cluster() == cluster;
  }

  /** Whether the pods will be ended, whatever Baton does. */
  public boolean isCertain() {
    return drain != null && drain.certain();
  }

  public Drain get() {
    return Objects.requireNonNull(drain, "No node is being drained.");
  }

  public @Nullable Drain toStatus() {
    return drain;
  }

  /** A move that has failed for a cordon gets another try when the eviction comes. */
  public void record(int cluster, List<String> nodes, boolean certain, @Nullable Instant deadline) {
    boolean same = isOf(cluster) && (get().deadline() != null || deadline == null);
    drain =
        new Drain(
            cluster,
            nodes,
            certain,
            deadline,
            same && deadline != null && get().evictionsGoAhead(),
            same ? get().failure() : null);
  }

  public void letEvictionsGoAhead() {
    drain = get().withEvictionsGoAhead(true);
  }

  public void clear() {
    drain = null;
  }

  @Nullable RetryState failure() {
    return drain == null ? null : drain.failure();
  }

  void recordFailure(@Nullable RetryState failure) {
    if (drain != null) {
      drain = drain.withFailure(failure);
    }
  }
}
