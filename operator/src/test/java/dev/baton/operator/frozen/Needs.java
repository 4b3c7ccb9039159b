package dev.baton.operator.frozen;

import dev.baton.api.status.Run;
import dev.baton.api.status.StoredSnapshot;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.SnapshotView;
import java.time.Instant;
import java.util.Comparator;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The state that retention must leave alone at this moment. Everything that deletes asks here. */
final class Needs {
  private final Pass pass;

  /** Snapshots and checkpoint directories. */
  private final Set<String> paths = new TreeSet<>();

  Needs(Pass pass) {
    this.pass = pass;
    if (pass.current != null) {
      add(pass.current);
    }
    if (pass.fallback != null) {
      add(pass.fallback.run());
    }
    add(pass.candidate == null ? null : pass.candidate.origin().path());
    add(InitialState.path(pass));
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

  /** It is the run's newest state until a later checkpoint is seen. */
  private void addNewestSavepoint(Run run) {
    FlinkView.KnownJob job = pass.job(run);
    Instant checkpointAt =
        job == null || run.storage().checkpointDirectory() == null
            ? null
            : job.details().checkpointAt();
    Taking.savepoints(pass, run)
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

  /** Who needs the snapshot; null if nobody does. */
  @Nullable String needing(SnapshotView snapshot) {
    String path = snapshot.path();
    if (snapshot.name().equals(pass.policy.restoring().snapshotName()) && !snapshot.deleted()) {
      return "the job";
    }
    if (path != null && paths.stream().anyMatch(needed -> same(needed, path))) {
      return "the job";
    }
    boolean claimed =
        pass.snapshotsView().namedElsewhere().stream()
            .anyMatch(
                claim -> claim.equals(snapshot.name()) || (path != null && same(claim, path)));
    return claimed ? "another resource in this namespace" : null;
  }

  /** People write one location in many ways, so only the names that Flink made up count. */
  static boolean same(String a, String b) {
    return ending(a).equals(ending(b));
  }

  /** A savepoint's name, or a checkpoint's together with its job's id. */
  static String ending(String path) {
    String directory = path.replaceFirst("/+(_metadata)?$", "");
    int last = directory.lastIndexOf('/');
    return directory.substring(
        (directory.startsWith("chk-", last + 1) ? directory.lastIndexOf('/', last - 1) : last) + 1);
  }
}
