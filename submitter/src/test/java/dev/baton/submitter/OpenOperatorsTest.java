package dev.baton.submitter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.submitter.attempt.Json;
import example.NotingJob;
import example.StoringJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What opening the operators finds, against the headers of real snapshots. */
class OpenOperatorsTest {
  private static final Duration LIMIT = Duration.ofSeconds(30);

  @AfterEach
  void endRuns() {
    Run.endAll();
  }

  private static Run holding(Class<?> main, Map<String, String> options, String... args)
      throws IOException {
    Run run =
        new Run(
            attempt -> attempt.put("entryClass", main.getName()).put("defersRecord", true),
            options,
            args);
    run.caller.awaitPhase("HOLDING");
    return run;
  }

  private static Run version(Map<String, String> options, String change) throws IOException {
    return holding(NotingJob.class, options, "change=" + change);
  }

  private static String failure(JsonNode opening) {
    assertThat(opening.path("failures")).as(opening.toString()).hasSize(1);
    return opening.path("failures").get(0).asText();
  }

  private static List<Path> storedFiles() throws IOException {
    try (Stream<Path> files = Files.walk(Flink.INSTANCE.root)) {
      return files
          .filter(file -> Flink.INSTANCE.root.relativize(file).getNameCount() > 1)
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "hashmap, checkpoint, true",
    "rocksdb, checkpoint, false",
    "rocksdb, savepoint, true"
  })
  void aGoodVersionOpensAndAChangedTypeIsNamed(String backend, String kind, String compressed)
      throws Exception {
    Map<String, String> options =
        Map.of(
            "state.backend.type", backend,
            "execution.checkpointing.incremental", "true",
            "execution.checkpointing.snapshot-compression", compressed);
    Run old = version(options, "none").start(null);
    String snapshot = kind.equals("savepoint") ? old.stop() : old.checkpoint();
    List<Path> stored = storedFiles();

    Run good = version(options, "none");
    JsonNode opening = good.caller.open(snapshot, LIMIT);

    assertThat(opening.path("failures")).isEmpty();
    assertThat(opening.path("opened").asInt()).isEqualTo(2);
    assertThat(good.lines()).containsExactly("own opens", "own closes");
    assertThat(Json.texts(opening, "untried"))
        .singleElement()
        .asString()
        .contains("Not opened, as sources or sinks", "Numbers'", "'Commit'", "'Last'");
    assertThat(failure(version(options, "keyed").caller.open(snapshot, LIMIT)))
        .startsWith("The operator 'Totals' (uid 'totals') cannot restore its state 'total': ")
        .contains("StateMigrationException", "StringSerializer", "LongSerializer");
    assertThat(storedFiles()).isEqualTo(stored);
  }

  @Test
  void operatorStateIsComparedAndAStateThatIsNotDeclaredIsNamed() throws Exception {
    String savepoint = version(Map.of(), "none").start(null).stop();

    assertThat(failure(version(Map.of(), "list").caller.open(savepoint, LIMIT)))
        .contains("'Totals'", "its state 'seen'", "StateMigrationException");
    assertThat(failure(version(Map.of(), "broadcast").caller.open(savepoint, LIMIT)))
        .contains("'Totals'", "its state 'rules'", "StateMigrationException");
    JsonNode late = version(Map.of(), "late").caller.open(savepoint, LIMIT);
    assertThat(late.path("failures")).isEmpty();
    assertThat(Json.texts(late, "untried"))
        .contains(
            "Not compared, as 'Totals' (uid 'totals') has not declared it by the end of open(): 'total'.");
  }

  @ParameterizedTest
  @CsvSource({"throw", "static"})
  void aThrowInOpenIsFoundWithoutAnyState(String change) throws Exception {
    assertThat(failure(version(Map.of(), change).caller.open(null, LIMIT)))
        .startsWith(
            "The operator 'Own' (uid 'own') fails in open(): java.lang.IllegalStateException: no rates at example.NotingJob$Own.open(");
  }

  @Test
  void anOperatorThatHangsFailsAtTheLimit() throws Exception {
    assertThat(failure(version(Map.of(), "hang").caller.open(null, Duration.ofSeconds(8))))
        .contains("'Own'", "has not opened within 8 s", "example.NotingJob$Own.open(");
  }

  @Test
  void nothingIsOpenedUnaskedOrBeforeAReleaseOrForAJobThatIsRefused() throws Exception {
    String savepoint = holding(StoringJob.class, Map.of(), "key=long").start(null).stop();
    Run unasked = version(Map.of(), "none");

    assertThat(unasked.caller.check(null, request -> {}).has("opening")).isFalse();
    assertThat(
            unasked.caller.statusOf(
                "search", "{\"id\": \"a\", \"thorough\": true, \"openWithinMillis\": 1000}"))
        .isEqualTo(400);
    assertThat(unasked.lines()).isEmpty();
    assertThat(
            holding(StoringJob.class, Map.of(), "key=string")
                .caller
                .open(savepoint, LIMIT)
                .isMissingNode())
        .isTrue();
  }
}
