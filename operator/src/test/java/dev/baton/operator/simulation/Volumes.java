package dev.baton.operator.simulation;

import dev.baton.api.status.Attempt;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.simulation.Program.Volume;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The storage behind the state directories. */
final class Volumes {
  static final String BUCKET = "s3://state";
  static final String CHECKPOINTS = BUCKET + "/checkpoints";
  static final String SAVEPOINTS = BUCKET + "/savepoints";
  static final String ARCHIVE = BUCKET + "/archive";

  /** A savepoint from before the resource existed, which every pod can read. */
  static final Saved IMPORTED =
      new Saved(BUCKET + "/imported/savepoint-40", 40, true, 0, null, Set.of(), 0);

  /**
   * A complete snapshot.
   *
   * @param uses the jobs in whose checkpoint directories it has files
   */
  record Saved(
      String path,
      long id,
      boolean savepoint,
      int schema,
      Volume volume,
      Set<String> uses,
      long writtenAt) {
    boolean visibleTo(Program program) {
      return volume == null || volume == program.mounted();
    }
  }

  /** What one attempt has written. */
  static final class Folder {
    Volume recordedOn;
    Saved checkpoint;
    final List<Saved> savepoints = new ArrayList<>();
    String archivedState;
    Saved archivedSavepoint;
    boolean swept;
  }

  /** What a submitter writes just before it sends its job. */
  record Released(Attempt attempt, Action.Release order) {}

  boolean unreachable;

  /** The last release record on the usual volume; null if there is none. */
  Released lastRelease;

  private final Map<String, Folder> folders = new HashMap<>();
  private final Map<String, Saved> snapshots = new HashMap<>(Map.of(IMPORTED.path(), IMPORTED));

  Folder folder(String jobId) {
    return folders.computeIfAbsent(jobId, id -> new Folder());
  }

  void write(String jobId, Saved snapshot) {
    snapshots.put(snapshot.path(), snapshot);
    if (snapshot.savepoint()) {
      folder(jobId).savepoints.add(snapshot);
    } else {
      deleteCheckpoints(jobId);
      folder(jobId).checkpoint = snapshot;
    }
  }

  void deleteSavepoint(String path) {
    Saved gone = snapshots.remove(path);
    folders.values().forEach(folder -> folder.savepoints.remove(gone));
  }

  /** The snapshot at that path, if it is still whole. */
  Saved whole(String path) {
    Saved snapshot = snapshots.get(path);
    return snapshot != null && snapshot.uses().stream().noneMatch(job -> folder(job).swept)
        ? snapshot
        : null;
  }

  void deleteCheckpoints(String jobId) {
    Folder folder = folder(jobId);
    if (folder.checkpoint != null) {
      snapshots.remove(folder.checkpoint.path());
      folder.checkpoint = null;
    }
  }

  /** The snapshot at that path as the program's pods see it, or null. */
  Saved read(String path, Program reader) {
    Saved snapshot = whole(path);
    return snapshot != null && snapshot.visibleTo(reader) ? snapshot : null;
  }

  Stream<Saved> savepoints() {
    return snapshots.values().stream().filter(Saved::savepoint);
  }
}
