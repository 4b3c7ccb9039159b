package dev.baton.operator.decide.snapshot;

import dev.baton.api.status.Fallback;
import dev.baton.api.status.Run;
import dev.baton.api.status.StoredSnapshot;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.goal.InitialState;
import dev.baton.operator.decide.job.Reruns;
import dev.baton.operator.decide.model.SnapshotPaths;
import dev.baton.operator.observation.FlinkView.KnownJob;
import dev.baton.operator.observation.SnapshotView;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The state that retention must leave alone at this moment. Everything that deletes asks here. */
final class ProtectedState {
  private final Draft draft;

  /** Snapshots and checkpoint directories. */
  private final Set<String> paths = new TreeSet<>();

  ProtectedState(Draft draft) {
    this.draft = draft;
    if (draft.job().exists()) {
      add(draft.job().run());
    }
    Fallback rollbackTarget = draft.job().rollbackTarget();
    if (rollbackTarget != null) {
      add(rollbackTarget.run());
    }
    if (draft.candidate().exists()) {
      add(draft.candidate().origin().path());
    }
    add(InitialState.path(draft));
  }

  /** A run needs what it started from until it is known to have a snapshot of its own. */
  private void add(Run run) {
    String stoppedWith = run.end() == null ? null : run.end().savepoint();
    StoredSnapshot source = run.launch().restoredFrom();
    add(run.storage().checkpointDirectory());
    add(stoppedWith);
    if (source != null && stoppedWith == null && !hasCheckpoint(run)) {
      add(source.path());
    }
    if (stoppedWith == null && !Reruns.finished(run)) {
      addNewestSavepoint(run);
    }
  }

  /** A requested savepoint is the run's newest state until a later checkpoint is seen. */
  private void addNewestSavepoint(Run run) {
    KnownJob job = draft.flinkJob(run);
    Instant checkpointAt =
        job == null || run.storage().checkpointDirectory() == null
            ? null
            : job.details().checkpointAt();
    SnapshotRequests.savepoints(draft, run)
        .max(Comparator.comparing(SnapshotView::takenAt))
        .filter(newest -> checkpointAt == null || checkpointAt.isBefore(newest.takenAt()))
        .ifPresent(newest -> add(newest.path()));
  }

  private void add(@Nullable String path) {
    if (path != null) {
      paths.add(path);
    }
  }

  static boolean hasCheckpoint(Run run) {
    return run.progress().checkpointId() != null && run.storage().checkpointDirectory() != null;
  }

  Set<String> paths() {
    return paths;
  }

  /** Names who needs the snapshot, if anyone does. */
  Optional<String> neededBy(SnapshotView snapshot) {
    String path = snapshot.path();
    if (snapshot.name().equals(draft.policy().restoring().snapshotName()) && !snapshot.deleted()) {
      return Optional.of("the job");
    }
    if (path != null && paths.stream().anyMatch(needed -> SnapshotPaths.same(needed, path))) {
      return Optional.of("the job");
    }
    boolean namedElsewhere =
        draft.snapshotsView().namedElsewhere().stream()
            .anyMatch(
                name ->
                    name.equals(snapshot.name())
                        || (path != null && SnapshotPaths.same(name, path)));
    return namedElsewhere ? Optional.of("another resource in this namespace") : Optional.empty();
  }
}
