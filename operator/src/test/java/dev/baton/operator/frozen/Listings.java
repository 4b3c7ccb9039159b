package dev.baton.operator.frozen;

import dev.baton.api.config.Schedule;
import dev.baton.api.config.SnapshotPolicy;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.CompletedSnapshot;
import dev.baton.api.status.End;
import dev.baton.api.status.HandledSnapshotRequests;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.PendingSnapshotResource;
import dev.baton.api.status.Run;
import dev.baton.api.status.SnapshotTriggerType;
import dev.baton.api.status.SnapshotsStatus;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.SubmitterState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns nonces, the annotation, schedules and stops into FlinkStateSnapshots. Each gets its number
 * in status first, and is made under a name that follows from it, so a crash neither loses nor
 * repeats one.
 */
final class Listings {
  /** Bounds the status if the API server refuses to make them. */
  private static final int MOST_UNLISTED = 10;

  private Listings() {}

  static void advance(Pass pass) {
    followRequests(pass);
    publish(pass);
  }

  /** What a resource is created with, or has when Baton first looks, asks for nothing. */
  private static void followRequests(Pass pass) {
    SnapshotPolicy policy = pass.policy.snapshots();
    String annotation = pass.intent.savepointAnnotation();
    if (pass.snapshots == null) {
      pass.snapshots =
          new SnapshotsStatus(
              new HandledSnapshotRequests(
                  policy.savepoints().nonce(),
                  policy.checkpoints().nonce(),
                  annotation,
                  null,
                  null),
              0,
              List.of(),
              null);
    }
    HandledSnapshotRequests last = pass.snapshots.requests();
    HandledSnapshotRequests next =
        new HandledSnapshotRequests(
            onChange(pass, last.savepointNonce(), policy.savepoints().nonce(), true),
            onChange(pass, last.checkpointNonce(), policy.checkpoints().nonce(), false),
            onChange(pass, last.annotation(), annotation, true),
            onSchedule(pass, last.savepointScheduledAt(), policy.savepoints(), true),
            onSchedule(pass, last.checkpointScheduledAt(), policy.checkpoints(), false));
    pass.snapshots = Objects.requireNonNull(pass.snapshots).withRequests(next);
  }

  /** Removing the value asks for nothing, and neither does putting it back. */
  private static <T> @Nullable T onChange(
      Pass pass, @Nullable T last, @Nullable T given, boolean savepoint) {
    if (given == null || given.equals(last)) {
      return last;
    }
    add(pass, SnapshotTriggerType.MANUAL, savepoint, null);
    return given;
  }

  /**
   * The next is counted from when the last was asked for, so what an outage missed comes to one.
   */
  private static @Nullable Instant onSchedule(
      Pass pass, @Nullable Instant last, SnapshotPolicy.Series series, boolean savepoint) {
    Schedule schedule = series.schedule().orElse(null);
    if (schedule == null) {
      return null;
    }
    Run live = pass.live();
    if (live == null
        || !pass.healthy(live)
        || live.launch().checkpointing() == Checkpointing.NEVER
        || pass.policy.suspended()) {
      return last;
    }
    Instant since = Objects.requireNonNullElse(last, pass.now);
    if (schedule.after(since).filter(pass::reached).isEmpty() || outstanding(pass, savepoint)) {
      return since;
    }
    add(pass, SnapshotTriggerType.PERIODIC, savepoint, null);
    return pass.now;
  }

  private static boolean outstanding(Pass pass, boolean savepoint) {
    return Objects.requireNonNull(pass.snapshots).unlisted().stream()
            .anyMatch(
                listing ->
                    listing.occasion() == SnapshotTriggerType.PERIODIC
                        && listing.savepoint() == savepoint)
        || pass.snapshotsView().snapshots().stream()
            .anyMatch(
                each ->
                    each.occasion() == SnapshotTriggerType.PERIODIC
                        && each.savepoint() == savepoint
                        && each.pending());
  }

  /** Lists the savepoint that Baton has stopped a job with. */
  static void stoppedWith(Pass pass, Run run, String path) {
    Instant requestedAt = run.stop() == null ? pass.now : run.stop().requestedAt();
    FlinkView.Trigger trigger = Stopping.trigger(pass, run);
    FlinkView.SnapshotStats stats = trigger == null ? null : trigger.stats();
    // Whoever asks for a savepoint on deletion wants it to outlive the resource.
    add(
        pass,
        pass.intent.deletedAt() == null ? SnapshotTriggerType.UPGRADE : SnapshotTriggerType.MANUAL,
        true,
        new CompletedSnapshot(
            path,
            run.attempt().jobId(),
            requestedAt,
            pass.now,
            stats == null ? null : stats.sizeBytes(),
            stats != null
                ? stats.durationMillis()
                : Duration.between(requestedAt, pass.now).abs().toMillis()));
  }

  /**
   * Lists the snapshot that a stopped run left for its successor, if only storage knew of it. What
   * a recovery starts from is not worth a place in the history.
   */
  static void handedOver(Pass pass, Run previous, SubmitterState.Found found) {
    End end = Objects.requireNonNull(previous.end());
    SnapshotsStatus snapshots = pass.snapshots;
    if (snapshots != null && end.savepoint() != null) {
      pass.snapshots =
          snapshots.withUnlisted(
              snapshots.unlisted().stream()
                  .map(
                      listing ->
                          listing.taken() != null
                                  && listing.taken().path().equals(end.savepoint())
                                  && listing.taken().sizeBytes() == null
                              ? listing.withTaken(listing.taken().withSizeBytes(found.sizeBytes()))
                              : listing)
                  .toList());
    } else if (previous.stop() != null
        && (found.savepoint()
            ? inStops(previous, found.path())
            : end.outcome() == Outcome.STOPPED)) {
      add(
          pass,
          SnapshotTriggerType.UPGRADE,
          found.savepoint(),
          new CompletedSnapshot(
              found.path(),
              previous.attempt().jobId(),
              previous.stop().requestedAt(),
              end.at(),
              found.sizeBytes(),
              null));
    }
  }

  /** Whether Baton chose that place, rather than someone who stopped the job by hand. */
  static boolean inStops(Run run, String path) {
    String stops = "/baton-" + run.attempt().jobId() + "/";
    return path.contains(stops) && !path.contains(stops + "check-");
  }

  private static void add(
      Pass pass,
      SnapshotTriggerType occasion,
      boolean savepoint,
      @Nullable CompletedSnapshot taken) {
    SnapshotsStatus snapshots = pass.snapshots;
    if (snapshots != null && pass.seen.snapshotsView() != null) {
      List<PendingSnapshotResource> unlisted = new ArrayList<>(snapshots.unlisted());
      unlisted.add(new PendingSnapshotResource(snapshots.serial() + 1, occasion, savepoint, taken));
      pass.snapshots =
          new SnapshotsStatus(
              snapshots.requests(),
              snapshots.serial() + 1,
              unlisted.subList(Math.max(0, unlisted.size() - MOST_UNLISTED), unlisted.size()),
              snapshots.take());
    }
  }

  static void publish(Pass pass) {
    SnapshotsStatus snapshots = pass.snapshots;
    if (snapshots == null
        || snapshots.unlisted().isEmpty()
        || pass.seen.snapshotsView() == null
        || (pass.inDowntime() && pass.intent.deletedAt() == null)) {
      return;
    }
    List<PendingSnapshotResource> unlisted =
        snapshots.unlisted().stream().filter(listing -> !listed(pass, listing)).toList();
    pass.snapshots = snapshots.withUnlisted(unlisted);
    boolean dispose =
        pass.policy.snapshots().history().disposeOnDelete().orElse(false)
            && pass.intent.deletedAt() == null;
    unlisted.forEach(listing -> pass.write(new Action.CreateSnapshot(listing, dispose)));
  }

  private static boolean listed(Pass pass, PendingSnapshotResource listing) {
    return pass.snapshotsView().snapshots().stream()
        .anyMatch(
            each ->
                each.serial() == listing.serial()
                    && (listing.taken() == null || each.status().jobId() != null));
  }
}
