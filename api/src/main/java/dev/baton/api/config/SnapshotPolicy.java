package dev.baton.api.config;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which snapshots are taken, apart from those that stop a job, and how long they are kept.
 *
 * @param fullCheckpoints whether a checkpoint on request shares no file with earlier ones
 * @param ignorePending whether a job is stopped without waiting for a snapshot in flight
 */
public record SnapshotPolicy(
    Series savepoints,
    Series checkpoints,
    boolean fullCheckpoints,
    boolean ignorePending,
    History history) {
  /**
   * When savepoints, or checkpoints, are asked for.
   *
   * @param grace how long Flink may take to accept one
   */
  public record Series(@Nullable Long nonce, Optional<Schedule> schedule, Duration grace) {}

  /**
   * How many of the snapshots that Baton took by itself are kept, and for how long.
   *
   * @param cleanUp whether it deletes anything
   * @param disposeOnDelete empty unless the spec says whether deleting a FlinkStateSnapshot deletes
   *     its data
   */
  public record History(
      boolean cleanUp,
      Optional<Integer> maxCount,
      Optional<Duration> maxAge,
      Optional<Boolean> disposeOnDelete) {
    /**
     * Whether the spec sets a retention. Until it does, Baton deletes no savepoint, and no state
     * that a spec has dropped.
     */
    public boolean limited() {
      return maxCount.isPresent() || maxAge.isPresent();
    }
  }

  static SnapshotPolicy of(FlinkOptions options) {
    return new SnapshotPolicy(
        series(
            options.longInteger(PolicySettings.SAVEPOINT_NONCE),
            options,
            OptionKeys.SAVEPOINT_SCHEDULE,
            OptionKeys.SAVEPOINT_GRACE),
        series(
            options.longInteger(PolicySettings.CHECKPOINT_NONCE),
            options,
            OptionKeys.CHECKPOINT_SCHEDULE,
            OptionKeys.CHECKPOINT_GRACE),
        options.get(OptionKeys.CHECKPOINT_TYPE).filter("incremental"::equalsIgnoreCase).isEmpty(),
        options.flag(OptionKeys.IGNORE_PENDING_SAVEPOINT).orElse(false),
        new History(
            options.flag(OptionKeys.HISTORY_CLEANUP).orElse(true),
            options.integer(OptionKeys.HISTORY_COUNT),
            Policy.duration(options, OptionKeys.HISTORY_AGE),
            options.flag(OptionKeys.DISPOSE_ON_DELETE)));
  }

  private static Series series(
      Optional<Long> nonce, FlinkOptions options, String schedule, String grace) {
    return new Series(
        nonce.orElse(null),
        options.get(schedule).flatMap(Schedule::parse),
        Policy.duration(options, grace).orElse(Duration.ofMinutes(1)));
  }
}
