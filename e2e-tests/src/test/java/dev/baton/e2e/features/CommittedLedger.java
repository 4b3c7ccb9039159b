package dev.baton.e2e.features;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.examples.ledger.audit.Ledger;
import dev.baton.examples.ledger.audit.Run;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What a job has committed through Flink's file sink. Its label stands in for its id. */
record CommittedLedger(Sandbox sandbox, String name) {

  /**
   * Waits for a version's records, and checks that all versions together wrote each number once.
   */
  void awaitExactlyOnce(String... labels) {
    assertThat(awaitEachNumberOnce(labels).wrongTotals())
        .as("records with a wrong total")
        .isEmpty();
  }

  /** The same, whatever the totals are. */
  Ledger awaitEachNumberOnce(String... labels) {
    sandbox.job(name).awaitReady("Running");
    String last = labels[labels.length - 1];
    Await.untilAsserted(
        "records from " + last,
        () -> {
          Ledger ledger = read();
          assertThat(ledger.run(last).map(Run::records).orElse(0)).isGreaterThan(40);
          // A listing can miss a file that is being committed.
          assertThat(ledger.lost()).as("lost records").isEmpty();
        });
    Ledger ledger = read();
    assertThat(ledger.runs()).extracting(Run::label).containsExactly(labels);
    assertThat(ledger.repeated()).as("repeated records").isEmpty();
    return ledger;
  }

  private Ledger read() {
    File[] files = sandbox.directory("test").resolve(name + "/output").toFile().listFiles();
    return Ledger.parse(
        Stream.ofNullable(files)
            .flatMap(Stream::of)
            .filter(file -> file.getName().startsWith("part-"))
            .flatMap(file -> lines(file.toPath())));
  }

  private static Stream<String> lines(Path file) {
    try {
      return Files.readAllLines(file).stream();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
