package dev.baton.submitter.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.submitter.attempt.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonParser;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonProcessingException;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonToken;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** The archive that a JobManager writes for the History Server when a job ends. */
public final class JobArchive {
  /** The directory that Baton gives Flink for archives. Any other is the user's. */
  private static final Pattern BATONS = Pattern.compile(".*/baton-archive(/[^/]+/applications)?");

  private final String state;
  private final JsonNode latestSavepoint;
  private final JsonNode latestCheckpoint;

  private JobArchive(String state, JsonNode latest) {
    this.state = state;
    latestSavepoint = latest.path("savepoint");
    latestCheckpoint = latest.path("completed");
  }

  /**
   * Where Flink 2.3 and later keep their entries. Each job's entry is a directory there, and not a
   * file.
   */
  public static String applications(String directory, String clusterId) {
    return new Path(directory, clusterId + "/applications").toString();
  }

  /**
   * Whether the entry is an archive in Baton's own directory, which no History Server reads. A
   * user's state directory may have that name too, but a job's entry in it is no file.
   */
  public static boolean isBatons(FileStatus entry) {
    Matcher batons = BATONS.matcher(entry.getPath().getParent().getPath());
    return batons.matches() && (batons.group(1) != null || !entry.isDir());
  }

  /** Deletes a job's entry, unless Flink is still writing it. */
  public static boolean deleteIfComplete(String directory, String jobId) throws IOException {
    Path entry = new Path(directory, jobId);
    FileStatus status = StoredFiles.status(entry);
    return status != null
        && (!status.isDir() || StoredFiles.status(new Path(entry, "application-summary")) != null)
        && entry.getFileSystem().delete(entry, true);
  }

  /**
   * In Baton's own directory, the path tells whether an entry is a file or a directory. That saves
   * a request to the storage, which may be part of the downtime.
   */
  private static @Nullable InputStream open(String directory, String jobId) throws IOException {
    Path entry = new Path(directory, jobId);
    Path nested = new Path(entry, "jobs/" + jobId);
    Matcher batons = BATONS.matcher(entry.getParent().getPath());
    if (batons.matches()) {
      return StoredFiles.openWithOneRequest(batons.group(1) == null ? entry : nested);
    }
    FileStatus status = StoredFiles.status(entry);
    return status == null ? null : StoredFiles.open(status.isDir() ? nested : entry);
  }

  /** Empty if the archive is absent, still being written, or cut short. */
  public static Optional<JobArchive> read(String directory, String jobId) throws IOException {
    String jobPath = "/jobs/" + jobId;
    String checkpointsPath = jobPath + "/checkpoints";
    String state = null;
    JsonNode latest = Json.object();
    try (InputStream in = open(directory, jobId)) {
      if (in == null) {
        return Optional.empty();
      }
      // It is a list of REST answers, {"path", "json"}. It covers every subtask, so it is too large
      // to hold in memory.
      JsonParser parser = Json.stream(in);
      String path = "";
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token != JsonToken.VALUE_STRING) {
          continue;
        }
        if ("path".equals(parser.currentName())) {
          path = parser.getText();
        } else if (path.equals(jobPath)) {
          state = Json.parse(parser.getText().getBytes(UTF_8)).path("state").textValue();
        } else if (path.equals(checkpointsPath)) {
          latest = Json.parse(parser.getText().getBytes(UTF_8)).path("latest");
        }
      }
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
    return state == null ? Optional.empty() : Optional.of(new JobArchive(state, latest));
  }

  /** FINISHED, FAILED or CANCELED. */
  public String state() {
    return state;
  }

  /**
   * The savepoint of a stop. Any other savepoint commits no output, so a job must not resume from
   * it.
   */
  public Optional<String> stopSavepoint() {
    return Optional.ofNullable(latestSavepoint.path("external_path").textValue())
        .filter(path -> latestSavepoint.path("checkpoint_type").asText().equals("SYNC_SAVEPOINT"));
  }

  /** Whether the job went on after that snapshot, and then reached the end of its input. */
  public boolean finishedAfter(Snapshot snapshot) {
    return state.equals("FINISHED")
        && !stopSavepoint().isPresent()
        && latestCheckpoint.path("id").asLong() > snapshot.checkpointId();
  }

  public long stopSavepointId() {
    return latestSavepoint.path("id").asLong();
  }
}
