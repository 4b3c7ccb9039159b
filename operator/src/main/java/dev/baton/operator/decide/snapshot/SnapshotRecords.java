package dev.baton.operator.decide.snapshot;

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
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.SnapshotsDraft;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.SnapshotPaths;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.SubmitterState;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns nonces, the annotation, schedules and stops into FlinkStateSnapshots. Each is first
 * recorded in status as a {@link PendingSnapshotResource} with a number, and is then created under
 * a name that follows from it, so a crash neither loses nor repeats one.
 */
public final class SnapshotRecords {
  private SnapshotRecords() {}

  public static void advance(Draft draft) {
    followRequests(draft);
    publish(draft);
  }

  /** Only a change asks for a snapshot, so the values that Baton first sees are just recorded. */
  private static void followRequests(Draft draft) {
    SnapshotPolicy policy = draft.policy().snapshots();
    String annotation = draft.intent().savepointAnnotation();
    if (!draft.snapshots().areTracked()) {
      draft
          .snapshots()
          .recordHandledRequests(
              new HandledSnapshotRequests(
                  policy.savepoints().nonce(),
                  policy.checkpoints().nonce(),
                  annotation,
                  null,
                  null));
    }
    HandledSnapshotRequests last = draft.snapshots().handledRequests();
    HandledSnapshotRequests next =
        new HandledSnapshotRequests(
            onChange(draft, last.savepointNonce(), policy.savepoints().nonce(), true),
            onChange(draft, last.checkpointNonce(), policy.checkpoints().nonce(), false),
            onChange(draft, last.annotation(), annotation, true),
            onSchedule(draft, last.savepointScheduledAt(), policy.savepoints(), true),
            onSchedule(draft, last.checkpointScheduledAt(), policy.checkpoints(), false));
    draft.snapshots().recordHandledRequests(next);
  }

  /** Removing the value asks for nothing, and neither does putting it back. */
  private static <T> @Nullable T onChange(
      Draft draft, @Nullable T last, @Nullable T given, boolean savepoint) {
    if (given == null || given.equals(last)) {
      return last;
    }
    draft.snapshots().addPendingResource(SnapshotTriggerType.MANUAL, savepoint, null);
    return given;
  }

  /**
   * The schedule counts from when the last snapshot was asked for, so an outage of any length is
   * followed by one snapshot. It asks again only when its last request is over.
   */
  private static @Nullable Instant onSchedule(
      Draft draft, @Nullable Instant last, SnapshotPolicy.Series series, boolean savepoint) {
    Schedule schedule = series.schedule().orElse(null);
    if (schedule == null) {
      return null;
    }
    if (!draft.job().isHealthy()
        || draft.job().launch().checkpointing() == Checkpointing.NEVER
        || draft.policy().suspended()) {
      return last;
    }
    Instant since = Objects.requireNonNullElse(last, draft.now());
    if (schedule.after(since).filter(draft::reached).isEmpty() || outstanding(draft, savepoint)) {
      return since;
    }
    draft.snapshots().addPendingResource(SnapshotTriggerType.PERIODIC, savepoint, null);
    return draft.now();
  }

  private static boolean outstanding(Draft draft, boolean savepoint) {
    return draft.snapshots().pendingResources().stream()
            .anyMatch(
                pending ->
                    pending.occasion() == SnapshotTriggerType.PERIODIC
                        && pending.savepoint() == savepoint)
        || draft.snapshotsView().snapshots().stream()
            .anyMatch(
                each ->
                    each.occasion() == SnapshotTriggerType.PERIODIC
                        && each.savepoint() == savepoint
                        && each.pending());
  }

  /**
   * Records the snapshot that a stopped run left for its successor, if only storage knew of it. The
   * checkpoint that a recovery starts from gets no FlinkStateSnapshot.
   */
  public static void handedOver(Draft draft, Run previous, SubmitterState.Found found) {
    End end = Objects.requireNonNull(previous.end());
    SnapshotsDraft snapshots = draft.snapshots();
    if (snapshots.areTracked() && end.savepoint() != null) {
      snapshots.recordPendingResources(
          snapshots.pendingResources().stream()
              .map(
                  pending ->
                      pending.taken() != null
                              && pending.taken().path().equals(end.savepoint())
                              && pending.taken().sizeBytes() == null
                          ? pending.withTaken(pending.taken().withSizeBytes(found.sizeBytes()))
                          : pending)
              .toList());
    } else if (previous.stop() != null
        && (found.savepoint()
            ? SnapshotPaths.isOfStop(previous, found.path())
            : end.outcome() == Outcome.STOPPED)) {
      draft
          .snapshots()
          .addPendingResource(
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

  /** Creates the FlinkStateSnapshots that status records, and forgets those that exist. */
  public static void publish(Draft draft) {
    SnapshotsDraft snapshots = draft.snapshots();
    if (snapshots.pendingResources().isEmpty()
        || !draft.snapshots().areAvailable()
        || ((draft.inDowntime() || tasksAreStarting(draft)) && !draft.deleted())) {
      return;
    }
    List<PendingSnapshotResource> missing =
        snapshots.pendingResources().stream().filter(pending -> !exists(draft, pending)).toList();
    snapshots.recordPendingResources(missing);
    boolean dispose =
        draft.policy().snapshots().history().disposeOnDelete().orElse(false) && !draft.deleted();
    missing.forEach(pending -> draft.write(new Action.CreateSnapshot(pending, dispose)));
  }

  /** A new resource costs the API server and the webhook CPU, which those tasks may share. */
  private static boolean tasksAreStarting(Draft draft) {
    return draft.job().isActive()
        && draft.job().run().progress().runningAt() == null
        && !draft.job().run().proven()
        && !draft.elapsed(draft.job().launch().releasedAt(), Timeouts.SHORT_OUTAGE);
  }

  private static boolean exists(Draft draft, PendingSnapshotResource pending) {
    return draft.snapshotsView().snapshots().stream()
        .anyMatch(
            each ->
                each.serial() == pending.serial()
                    && (pending.taken() == null || each.status().jobId() != null));
  }
}
