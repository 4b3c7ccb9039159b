package dev.baton.submitter.sweep;

import dev.baton.submitter.attempt.Json;
import dev.baton.submitter.report.Problem;
import dev.baton.submitter.storage.AbsoluteMetadata;
import dev.baton.submitter.storage.AttemptRecords;
import dev.baton.submitter.storage.JobArchive;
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
 * Deletes what past runs have left behind, and the savepoints that it is told to. It goes only by
 * names that Baton or Flink gave, so a file that someone else has put among them stays.
 */
final class Sweep {
  private static final Logger LOG = LoggerFactory.getLogger(Sweep.class);
  private static final int FORMAT = 1;
  private static final String STOPS = "baton-";
  private static final Pattern CHECKPOINT_PARTS =
      Pattern.compile("chk-\\d+|shared|taskowned|" + AbsoluteMetadata.DIRECTORY);
  private static final Pattern TRIES = Pattern.compile("[0-9a-f]{32}|check-\\d+");
  private static final Pattern SAVEPOINT = Pattern.compile("savepoint-[0-9a-f]{6}-[0-9a-f]{12}");

  /** The answer has to fit a termination message. The savepoints come first in it. */
  private static final int MOST_SPARED = 60;

  private final List<String> pastJobs;
  private final List<String> directories;
  private final List<String> keep;
  private final @Nullable String witness;
  private final List<String> dispose;

  private final References kept = new References();
  private final References shared = new References();
  private final Set<String> spared = new LinkedHashSet<>();
  private boolean firstReleaseSeen;

  Sweep(JsonNode orders) {
    if (Json.integer(orders, "format") != FORMAT) {
      throw new IllegalArgumentException("This sweeper reads only orders of format " + FORMAT);
    }
    pastJobs = Json.texts(orders, "pastJobs");
    directories = Json.texts(orders, "directories");
    keep = Json.texts(orders, "keep");
    witness = Json.optionalText(orders, "witness");
    dispose = Json.texts(orders, "dispose");
  }

  /** Returns the names of the directories that stay only because a checkpoint refers to them. */
  List<String> run() throws IOException {
    // Nothing is deleted before everything that stays has been read.
    for (String path : keep) {
      kept.addPath(path);
      if (!path.equals(witness)) {
        shared.addSnapshotsAt(path);
      }
    }
    if (witness != null && !shared.addSnapshotsAt(witness)) {
      throw new Problem(
          "The job has completed a checkpoint, but this pod sees none in " + witness + ".");
    }
    for (String savepoint : dispose) {
      dispose(new Path(savepoint));
    }
    Map<String, List<FileStatus>> byJob = new HashMap<>();
    for (String directory : directories) {
      for (FileStatus entry : StoredFiles.list(new Path(directory))) {
        byJob
            .computeIfAbsent(
                entry.getPath().getName().replaceFirst("^" + STOPS, ""), job -> new ArrayList<>())
            .add(entry);
      }
    }
    for (String job : pastJobs) {
      for (FileStatus entry : byJob.getOrDefault(job, Collections.emptyList())) {
        clear(job, entry);
      }
    }
    return spared.stream().limit(MOST_SPARED).collect(Collectors.toList());
  }

  private void dispose(Path savepoint) throws IOException {
    if (!SAVEPOINT.matcher(savepoint.getName()).matches()) {
      throw new Problem(
          savepoint + " is not named as Flink names a savepoint, so it is not deleted.");
    }
    if (needed(savepoint.getName())) {
      spared.add(savepoint.getName());
    } else {
      deleteSnapshot(savepoint);
    }
  }

  private void clear(String job, FileStatus entry) throws IOException {
    Path path = entry.getPath();
    if (JobArchive.isBatons(path)) {
      delete(path);
    } else if (!entry.isDir()) {
      LOG.info("{} is left for the History Server.", path);
    } else if (path.getName().startsWith(STOPS)) {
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
      if (!kept.mention(job)) {
        spared.add(job);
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

  /** A complete savepoint goes only when it is named, since its listing may be gone on purpose. */
  private void clearStops(Path stops) throws IOException {
    for (Path attempt : StoredFiles.subdirectories(stops, TRIES)) {
      for (Path savepoint : StoredFiles.subdirectories(attempt, SAVEPOINT)) {
        if (!holds(savepoint, Snapshot.METADATA::equals) && !needed(savepoint.getName())) {
          deleteSnapshot(savepoint);
        }
      }
      deleteIfEmpty(attempt);
    }
  }

  /**
   * The first release of a resource stays on record: it tells a successor how that history began.
   */
  private void deleteRecords(Path run) throws IOException {
    boolean first = !firstReleaseSeen && holds(run, AttemptRecords.RELEASE_FILE::equals);
    firstReleaseSeen |= first;
    if (!holds(
        run,
        name ->
            !name.equals(AttemptRecords.ATTEMPT_FILE)
                && !name.equals(AttemptRecords.RELEASE_FILE))) {
      delete(new Path(run, AttemptRecords.ATTEMPT_FILE));
      if (!first) {
        delete(new Path(run, AttemptRecords.RELEASE_FILE));
        deleteIfEmpty(run);
      }
    }
  }

  private boolean needed(String name) {
    return kept.mention(name) || shared.mention(name);
  }

  private static boolean holds(Path directory, Predicate<String> name) throws IOException {
    return StoredFiles.list(directory).stream()
        .map(entry -> entry.getPath().getName())
        .anyMatch(name);
  }

  /** The metadata goes first, so that what is half deleted never passes for a snapshot. */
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
      // Some S3 plugins call every directory "not empty", even the marker that another has made.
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
