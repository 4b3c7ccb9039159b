package dev.baton.submitter.storage;

import dev.baton.submitter.attempt.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.core.fs.Path;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;

/** What a run's submitter wrote down about its job before the job started. */
public final class AttemptRecord {
  /** Stands for a record that is absent or was not read. */
  public static final AttemptRecord EMPTY = new AttemptRecord(Json.object());

  private final JsonNode json;

  private AttemptRecord(JsonNode json) {
    this.json = json;
  }

  /** Reads the first copy that is found in the run's directories. */
  public static AttemptRecord of(RunDirectories run) throws IOException {
    for (Path directory : run.own()) {
      Optional<JsonNode> record = AttemptRecords.read(directory, AttemptRecords.ATTEMPT_FILE);
      if (record.isPresent()) {
        return new AttemptRecord(record.get());
      }
    }
    return EMPTY;
  }

  /** The names of the run's operators by id. Flink 1's snapshots do not hold them. */
  public Map<String, String> operatorNames() {
    return Json.entries(json, "operators");
  }

  /** The edges whose in-flight records the run's checkpoints may hold. */
  public List<String> unalignedShuffles() {
    return Json.texts(json, "unalignedShuffles");
  }
}
