package dev.baton.submitter.storage;

import dev.baton.submitter.report.Problem;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Makes sure that this pod sees the storage which a run wrote to, so that an empty listing means
 * "no state". A run's directories have its job's id in their names, so finding one is proof. A
 * bucket's lifecycle rule may have emptied one of them. Then finding the other is enough, if both
 * are known to be reachable.
 */
public final class StorageVisibility {
  private StorageVisibility() {}

  /**
   * Throws unless each of the run's directories that matters is found, or is known to be reachable.
   *
   * @param stopFound whether a complete savepoint lies in the stop directory
   * @param stopsMatter whether a savepoint may have been, or will be, asked for there
   */
  public static void require(RunDirectories run, boolean stopFound, boolean stopsMatter)
      throws IOException {
    Path checkpoints = path(run.checkpoints());
    Path stops = path(run.stops());
    if (checkpoints != null
        && !exists(checkpoints)
        && !(stops != null && stopFound && provesAccessTo(stops, checkpoints))) {
      throw missing(checkpoints);
    }
    if (stops != null
        && !stopFound
        && !(checkpoints != null && (!stopsMatter || provesAccessTo(checkpoints, stops)))
        && !exists(stops)) {
      throw missing(stops);
    }
  }

  private static @Nullable Path path(@Nullable String directory) {
    return directory == null ? null : new Path(directory);
  }

  /** An object store answers for a file with one request, and for a directory with two. */
  private static boolean exists(Path directory) throws IOException {
    return StoredFiles.status(new Path(directory, AttemptRecords.ATTEMPT_FILE)) != null
        || StoredFiles.status(directory) != null;
  }

  /**
   * A distributed file system's address means the same in every pod, and wrong credentials cause an
   * error there. A local path depends on what is mounted, so it must be on the same volume as the
   * directory that was found.
   */
  private static boolean provesAccessTo(Path seen, Path other) throws IOException {
    return other.getFileSystem().isDistributedFS()
        || (!seen.getFileSystem().isDistributedFS() && volume(seen).equals(volume(other)));
  }

  private static FileStore volume(Path path) throws IOException {
    File file = new File(path.getPath()).getAbsoluteFile();
    while (!file.exists()) {
      file = file.getParentFile();
    }
    return Files.getFileStore(file.toPath());
  }

  private static Problem missing(Path directory) {
    return new Problem(
        "The previous run's directory "
            + directory
            + " is missing, so this pod may not see the storage that holds its state. Give the new pods the same volume, endpoint and credentials or, if only old files have been deleted, make that directory again.");
  }
}
