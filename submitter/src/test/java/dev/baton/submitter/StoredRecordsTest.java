package dev.baton.submitter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.submitter.attempt.Json;
import dev.baton.submitter.storage.AttemptRecords;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Opens the records that Baton wrote at commit 2211359, as OperatorUpgradeIT found them. */
class StoredRecordsTest {
  private static final Path ROOT = Flink.INSTANCE.root;

  @AfterEach
  void end() {
    Run.endAll();
  }

  @Test
  void aResourceThatIsCreatedAgainFindsTheirRunAndItsCheckpoint() throws Exception {
    JsonNode release;
    try (InputStream in = stored(AttemptRecords.RELEASE_FILE)) {
      release = Json.parse(in);
    }
    Path checkpoint = layOut(release.path("jobId").asText());
    Run successor =
        new Run(
            attempt ->
                attempt
                    .put("namespace", release.path("namespace").asText())
                    .put("name", release.path("name").asText()),
            Map.of());
    successor.caller.awaitPhase("HOLDING");

    successor.caller.call("search", Json.object().put("id", "old").put("scope", "PREDECESSORS"));
    JsonNode answer = successor.caller.awaitAnswer("old");

    assertThat(Run.local(answer.at("/snapshot/path").asText())).isEqualTo(checkpoint);
    assertThat(answer.at("/predecessor/uid")).isEqualTo(release.path("uid"));
    assertThat(answer.at("/predecessor/local").asBoolean(true))
        .as("the records do not say where it ran")
        .isFalse();
  }

  /** Puts the records into this cluster's storage, beside a real checkpoint, which it returns. */
  private static Path layOut(String jobId) throws Exception {
    Path checkpoints = Files.createDirectories(ROOT.resolve("checkpoints").resolve(jobId));
    Path stops = Files.createDirectories(ROOT.resolve("savepoints").resolve("baton-" + jobId));
    for (Path directory : List.of(checkpoints, stops)) {
      copy(AttemptRecords.ATTEMPT_FILE, directory);
    }
    copy(AttemptRecords.RELEASE_FILE, checkpoints);
    Run other = Run.holding().start(null);
    Path taken = Run.local(other.checkpoint());
    other.cancel();
    return Files.move(taken, checkpoints.resolve(taken.getFileName()));
  }

  private static void copy(String record, Path directory) throws IOException {
    try (InputStream in = stored(record)) {
      Files.writeString(
          directory.resolve(record),
          new String(in.readAllBytes(), UTF_8).replace("/state/recreated", ROOT.toString()));
    }
  }

  private static InputStream stored(String record) {
    return StoredRecordsTest.class.getResourceAsStream("/stored-2211359/" + record);
  }
}
