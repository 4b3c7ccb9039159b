package dev.baton.submitter.storage;

import dev.baton.submitter.attempt.Json;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.core.fs.Path;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** Where one run of a job leaves its state. */
public final class RunDirectories {
  private final String jobId;
  private final @Nullable String checkpoints;
  private final @Nullable String stops;
  private final @Nullable String archive;

  public RunDirectories(
      String jobId,
      @Nullable String checkpoints,
      @Nullable String stops,
      @Nullable String archive) {
    this.jobId = jobId;
    this.checkpoints = checkpoints;
    this.stops = stops;
    this.archive = archive;
  }

  /** Reads the directories from an attempt record or a search request, which name them alike. */
  public static RunDirectories parse(String jobId, JsonNode json) {
    return new RunDirectories(
        jobId,
        Json.optionalText(json, "checkpointDirectory"),
        Json.optionalText(json, "stopDirectory"),
        Json.optionalText(json, "archiveDirectory"));
  }

  public String jobId() {
    return jobId;
  }

  /** Holds the directories chk-N. */
  public @Nullable String checkpoints() {
    return checkpoints;
  }

  /** Holds a directory for each stop request, with that request's savepoint in it. */
  public @Nullable String stops() {
    return stops;
  }

  /** Holds a file for each ended job of any run. */
  public @Nullable String archive() {
    return archive;
  }

  /** The directories that belong to this run alone, and so hold its records. */
  public List<Path> own() {
    return Stream.of(checkpoints, stops)
        .filter(Objects::nonNull)
        .map(Path::new)
        .collect(Collectors.toList());
  }
}
