package dev.baton.submitter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.submitter.attempt.Json;
import dev.baton.submitter.storage.AttemptRecords;
import example.StoringJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the check finds in the headers of real snapshots. */
class SerializerCheckTest {
  @AfterEach
  void endRuns() {
    Run.endAll();
  }

  private static Run job(Map<String, String> options, String... args) throws Exception {
    Run run =
        new Run(attempt -> attempt.put("entryClass", StoringJob.class.getName()), options, args);
    run.caller.awaitPhase("HOLDING");
    return run;
  }

  private static List<String> conflicts(Run run, String snapshot) throws Exception {
    return Json.texts(run.caller.check(snapshot, request -> {}), "conflicts");
  }

  private static Map<String, String> with(Map<String, String> options, Path... jars) {
    Map<String, String> all = new HashMap<>(options);
    all.put(
        "pipeline.jars",
        Stream.of(jars).map(jar -> jar.toUri().toString()).collect(Collectors.joining(";")));
    return all;
  }

  @ParameterizedTest
  @CsvSource({"hashmap, savepoint", "hashmap, checkpoint", "rocksdb, checkpoint"})
  void namesTheOperatorTheStateAndTheType(String backend, String kind) throws Exception {
    Path libraries = Files.createTempDirectory(Flink.INSTANCE.root, "libraries");
    Path basket = Programs.libraryJar(libraries, "Basket", "public long total;");
    Path order = Programs.libraryJar(libraries, "Order", "public long id;");
    Path wider =
        Programs.libraryJar(
            libraries.resolve("wider"), "Basket", "public long total; public String note;");
    Map<String, String> options =
        Map.of("state.backend.type", backend, "execution.checkpointing.incremental", "true");
    Run old =
        job(
                with(options, basket, order),
                "key=long",
                "keyed=example.Basket",
                "listed=example.Order")
            .start(null);
    String snapshot = kind.equals("savepoint") ? old.stop() : old.checkpoint();

    assertThat(conflicts(job(with(options, wider, order), "key=long"), snapshot)).isEmpty();
    // Flink fails on these even though the new job no longer uses the states.
    Run withoutClasses = job(options, "key=long");
    assertThat(conflicts(withoutClasses, snapshot))
        .containsExactlyInAnyOrder(
            "The operator 'Store' (uid 'store') has stored its state 'basket' as the class example.Basket, which the new job lacks.",
            "The operator 'Store' (uid 'store') has stored its state 'pending' as the class example.Order, which the new job lacks.");
    assertThat(conflicts(job(with(options, basket, order), "key=string"), snapshot))
        .singleElement()
        .asString()
        .contains("'Store'", "keys of the type Long", "now keyed by String");
    assertThat(conflicts(job(with(options, basket, order), "key=none"), snapshot))
        .singleElement()
        .asString()
        .contains("'Store'", "no longer keyed");
    // The search in the downtime reads no header.
    assertThat(withoutClasses.caller.search(null, snapshot).path("conflicts")).isEmpty();
  }

  @Test
  void aRenamedStateIsNamed() throws Exception {
    String savepoint = job(Map.of(), "key=long", "name=seen").start(null).stop();
    Run same = job(Map.of(), "key=long", "name=seen");
    Run renamed = job(Map.of(), "key=long", "name=counted");

    assertThat(conflicts(same, savepoint)).isEmpty();
    assertThat(conflicts(renamed, savepoint)).isEmpty();

    assertThat(same.caller.state().path("warnings")).isEmpty();
    assertThat(Json.texts(renamed.caller.state(), "warnings"))
        .singleElement()
        .asString()
        .contains("'Store'", "no longer names its state 'seen'");
  }

  @Test
  void aRecoveryRecordsItsNamesOnlyOnceItsJobIsSent() throws Exception {
    Run recovered =
        new Run(
            attempt -> attempt.put("entryClass", StoringJob.class.getName()).put("ranBefore", true),
            Map.of(),
            "key=long",
            "name=seen");
    recovered.caller.awaitPhase("HOLDING");
    Path directory = recovered.directory("stopDirectory");
    assertThat(directory.resolve(AttemptRecords.ATTEMPT_FILE))
        .content()
        .doesNotContain("namesInCode");
    assertThat(directory.resolve(AttemptRecords.NAMES_FILE)).doesNotExist();

    String savepoint = recovered.start(null).stop();
    await().until(() -> Files.exists(directory.resolve(AttemptRecords.NAMES_FILE)));

    Run renamed = job(Map.of(), "key=long", "name=counted");
    assertThat(conflicts(renamed, savepoint)).isEmpty();
    assertThat(Json.texts(renamed.caller.state(), "warnings"))
        .singleElement()
        .asString()
        .contains("no longer names its state 'seen'");
  }
}
