package dev.baton.submitter.sweep;

import dev.baton.submitter.attempt.Json;
import dev.baton.submitter.report.Problem;
import dev.baton.submitter.storage.AttemptRecords;
import dev.baton.submitter.storage.JobArchive;
import dev.baton.submitter.storage.MetadataCopy;
import dev.baton.submitter.storage.References;
import dev.baton.submitter.storage.Snapshot;
import dev.baton.submitter.storage.StoredFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes what past runs have left behind, and the savepoints that it is told to. It deletes only
 * what is named as Baton or Flink name things, so a file that someone else has put among them
 * stays.
 */
final class Sweep {
  private static final Logger LOG = LoggerFactory.getLogger(Sweep.class);
  private static final int FORMAT = 1;
  private static final String STOP_PREFIX = "baton-";
  private static final Pattern CHECKPOINT_PARTS =
      Pattern.compile("chk-\\d+|shared|taskowned|" + MetadataCopy.DIRECTORY);
  private static final Pattern STOP_REQUESTS = Pattern.compile("[0-9a-f]{32}|check-\\d+");
  private static final Pattern SAVEPOINT = Pattern.compile("savepoint-[0-9a-f]{6}-[0-9a-f]{12}");

  /** The result must fit into the pod's termination message. The savepoints come first in it. */
  private static final int MAX_REPORTED = 60;

  private final List<String> pastJobs;
  private final List<String> directories;
  private final List<String> keep;

  /** A directory that is known to hold a checkpoint. It proves that this pod sees the storage. */
  private final @Nullable String knownCheckpointDirectory;

  private final List<String> dispose;

  private final References keptPaths = new References();
  private final References referenced = new References();
  private final Set<String> stillReferenced = new LinkedHashSet<>();
  private boolean firstReleaseSeen;

  Sweep(JsonNode instructions) {
    if (Json.integer(instructions, "format") != FORMAT) {
      throw new IllegalArgumentException("This sweeper reads only orders of format " + FORMAT);
    }
    pastJobs = Json.texts(instructions, "pastJobs");
    directories = Json.texts(instructions, "directories");
    keep = Json.texts(instructions, "keep");
    knownCheckpointDirectory = Json.optionalText(instructions, "witness");
    dispose = Json.texts(instructions, "dispose");
  }

  /** Returns the names of the directories that stay only because a checkpoint refers to them. */
  List<String> run() throws IOException {
    // Nothing is deleted before everything that stays has been read.
    for (String path : keep) {
      keptPaths.addPath(path);
      if (!path.equals(knownCheckpointDirectory)) {
        referenced.addSnapshotsAt(path);
      }
    }
    if (knownCheckpointDirectory != null && !referenced.addSnapshotsAt(knownCheckpointDirectory)) {
      throw new Problem(
          "The job has completed a checkpoint, but this pod sees none in "
              + knownCheckpointDirectory
              + ".");
    }
    for (String savepoint : dispose) {
      dispose(new Path(savepoint));
    }
    Map<String, List<FileStatus>> byJob = new HashMap<>();
    for (String directory : directories) {
      for (FileStatus entry : StoredFiles.list(new Path(directory))) {
        byJob
            .computeIfAbsent(
                entry.getPath().getName().replaceFirst("^" + STOP_PREFIX, ""),
                job -> new ArrayList<>())
            .add(entry);
      }
    }
    for (String job : pastJobs) {
      for (FileStatus entry : byJob.getOrDefault(job, Collections.emptyList())) {
        clear(job, entry);
      }
    }
    return stillReferenced.stream().limit(MAX_REPORTED).collect(Collectors.toList());
  }

  private void dispose(Path savepoint) throws IOException {
    if (!SAVEPOINT.matcher(savepoint.getName()).matches()) {
      throw new Problem(
          savepoint + " is not named as Flink names a savepoint, so it is not deleted.");
    }
    if (needed(savepoint.getName())) {
      stillReferenced.add(savepoint.getName());
    } else {
      deleteSnapshot(savepoint);
    }
  }

  private void clear(String job, FileStatus entry) throws IOException {
    Path path = entry.getPath();
    if (JobArchive.isBatons(entry)) {
      delete(path);
    } else if (!entry.isDir()) {
      LOG.info("{} is left for the History Server.", path);
    } else if (path.getName().startsWith(STOP_PREFIX)) {
      clearStops(path);
      deleteRecords(path);
    } else if (!needed(job)) {
      clearChangelog(job, path);
      for (Path part : StoredFiles.subdirectories(path, CHECKPOINT_PARTS)) {
        deleteSnapshot(part);
      }
      deleteRecords(path);
    } else {
      firstReleaseSeen |= StoredFiles.status(new Path(path, AttemptRecords.RELEASE_FILE)) != null;
      if (!keptPaths.contains(job)) {
        stillReferenced.add(job);
      }
    }
  }

  private static void clearChangelog(String job, Path checkpoints) throws IOException {
    Optional<Path> changelog =
        AttemptRecords.read(checkpoints, AttemptRecords.ATTEMPT_FILE)
            .map(record -> record.path("changelogDirectory").asText())
            .filter(directory -> directory.endsWith("/" + job + "/dstl"))
            .map(Path::new);
    if (changelog.isPresent()) {
      delete(changelog.get());
      deleteIfEmpty(changelog.get().getParent());
    }
  }

  /**
   * Deletes incomplete savepoints. A complete one is deleted only when the instructions name it,
   * because a user may have removed its FlinkStateSnapshot and kept the data.
   */
  private void clearStops(Path stops) throws IOException {
    for (Path attempt : StoredFiles.subdirectories(stops, STOP_REQUESTS)) {
      for (Path savepoint : StoredFiles.subdirectories(attempt, SAVEPOINT)) {
        if (!holds(savepoint, Snapshot.METADATA::equals) && !needed(savepoint.getName())) {
          deleteSnapshot(savepoint);
        }
      }
      deleteIfEmpty(attempt);
    }
  }

  /**
   * A resource's first release record is kept, because it tells a later resource of the same name
   * what this one started from.
   */
  private void deleteRecords(Path run) throws IOException {
    boolean first = !firstReleaseSeen && holds(run, AttemptRecords.RELEASE_FILE::equals);
    firstReleaseSeen |= first;
    if (!holds(
        run,
        name ->
            !name.equals(AttemptRecords.ATTEMPT_FILE)
                && !name.equals(AttemptRecords.NAMES_FILE)
                && !name.equals(AttemptRecords.RELEASE_FILE))) {
      delete(new Path(run, AttemptRecords.NAMES_FILE));
      delete(new Path(run, AttemptRecords.ATTEMPT_FILE));
      if (!first) {
        delete(new Path(run, AttemptRecords.RELEASE_FILE));
        deleteIfEmpty(run);
      }
    }
  }

  private boolean needed(String name) {
    return keptPaths.contains(name) || referenced.contains(name);
  }

  private static boolean holds(Path directory, Predicate<String> name) throws IOException {
    return StoredFiles.list(directory).stream()
        .map(entry -> entry.getPath().getName())
        .anyMatch(name);
  }

  /** The metadata goes first, so that what is half deleted is never mistaken for a snapshot. */
  private static void deleteSnapshot(Path directory) throws IOException {
    delete(new Path(directory, Snapshot.METADATA));
    delete(directory);
    LOG.info("Deleted {}", directory);
  }

  private static void deleteIfEmpty(Path directory) throws IOException {
    try {
      if (StoredFiles.list(directory).isEmpty()) {
        directory.getFileSystem().delete(directory, false);
      }
    } catch (IOException e) {
      // Some S3 plugins call every directory "not empty", even if it holds only the directory
      // marker that another plugin has made.
      LOG.info("The empty directory {} stays: {}", directory, e.toString());
    }
  }

  private static void delete(Path path) throws IOException {
    // What deleting a missing file does is up to the file system.
    if (StoredFiles.status(path) != null
        && !path.getFileSystem().delete(path, true)
        && path.getFileSystem().exists(path)) {
      throw new Problem(path + " cannot be deleted.");
    }
  }
}
