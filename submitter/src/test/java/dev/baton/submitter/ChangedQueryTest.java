package dev.baton.submitter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.submitter.attempt.Json;
import dev.baton.submitter.sql.SqlProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A changed query against the state of a real one. */
class ChangedQueryTest {
  private static final String SCRIPT =
      """
      SET 'parallelism.default' = '1';
      CREATE TEMPORARY FUNCTION note AS 'example.Note';
      CREATE TABLE numbers (n BIGINT) WITH ('connector' = 'datagen', 'rows-per-second' = '50',
        'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '20000');
      CREATE TABLE nowhere (line STRING) WITH ('connector' = 'blackhole');
      INSERT INTO nowhere SELECT note('OUT', CONCAT_WS(' ', CAST(highest AS STRING), CAST(total AS STRING)))
      FROM (QUERY);
      """;

  @AfterEach
  void endRuns() {
    Run.endAll();
  }

  private record Sql(Run run, Path output) {
    static Sql holding(String query) throws Exception {
      Path directory = Files.createTempDirectory(Flink.INSTANCE.root, "sql");
      Path output = Files.createFile(directory.resolve("out"));
      Path script =
          Files.writeString(
              directory.resolve("script.sql"),
              SCRIPT.replace("OUT", output.toString()).replace("QUERY", query));
      Run run =
          new Run(
              attempt ->
                  attempt
                      .put("entryClass", SqlProgram.class.getName())
                      .putArray("args")
                      .add(script.toString()),
              Map.of());
      run.caller.awaitPhase("HOLDING");
      return new Sql(run, output);
    }

    /** Each line has the highest number so far, and how many numbers were counted. */
    List<String> awaitLines() throws IOException {
      await().until(() -> Files.readAllLines(output).size() > 5);
      return Files.readAllLines(output);
    }
  }

  @Test
  void isRefusedOrDropsOnlyTheChangedStateAndKeepsTheOffsets() throws Exception {
    Sql old = Sql.holding("SELECT MAX(n) AS highest, COUNT(*) AS total FROM numbers");
    old.run.caller.release(null, false);
    old.awaitLines();
    String requested = old.run.savepoint(old.run.directory("stopDirectory").getParent());
    String savepoint = old.run.stop();
    List<String> before = old.awaitLines();
    long last = Long.parseLong(before.get(before.size() - 1).split(" ", -1)[0]);

    Sql reordered = Sql.holding("SELECT COUNT(*) AS total, MAX(n) AS highest FROM numbers");
    for (String snapshot : List.of(savepoint, requested)) {
      assertThat(Json.texts(reordered.run.caller.check(snapshot, request -> {}), "queryChanges"))
          .containsExactly(
              "GroupAggregate (MAX(n), COUNT(*)) has changed: its aggregates are reordered to COUNT(*), MAX(n).");
    }
    assertThat(
            reordered
                .run
                .caller
                .check(savepoint, request -> request.put("changedQueryState", "KEEP"))
                .has("queryChanges"))
        .isFalse();

    JsonNode opening =
        Sql.holding("SELECT MAX(n) AS highest, COUNT(*) AS total FROM numbers")
            .run
            .caller
            .open(savepoint, Duration.ofSeconds(30));
    assertThat(opening.path("failures")).isEmpty();
    assertThat(opening.path("opened").asInt()).isOne();
    assertThat(Json.texts(opening, "untried"))
        .singleElement()
        .asString()
        .contains("Source: numbers");

    // The filter is chained to the source, which gives the source another id as well.
    Sql filtered =
        Sql.holding("SELECT COUNT(*) AS total, MAX(n) AS highest FROM numbers WHERE n > 0");
    JsonNode answer =
        filtered.run.caller.check(savepoint, request -> request.put("changedQueryState", "DROP"));
    assertThat(answer.path("unmatched")).isEmpty();
    assertThat(answer.path("conflicts")).isEmpty();
    assertThat(Json.texts(answer, "queryChanges")).singleElement().asString().contains("reordered");
    filtered.run.caller.call(
        "release",
        Json.object()
            .put("pod", Caller.POD)
            .put("restorePath", savepoint)
            .put("changedQueryState", "DROP"));
    assertThat(filtered.awaitLines()).first().isEqualTo((last + 1) + " 1");
  }
}
