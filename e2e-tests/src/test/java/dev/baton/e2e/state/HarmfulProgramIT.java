package dev.baton.e2e.state;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.e2e.harness.Status;
import dev.baton.examples.ledger.audit.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A program is refused if Baton would ignore part of it, or if building it would destroy data. */
@Full
@Scenario
class HarmfulProgramIT {
  private static final String QUERY =
      """
      CREATE TABLE numbers (n BIGINT) WITH ('connector' = 'datagen', 'rows-per-second' = '1');
      CREATE TABLE nowhere (n BIGINT) WITH ('connector' = 'blackhole');
      INSERT INTO nowhere SELECT n FROM numbers;
      """;

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;
  private String savepoint;

  @Test
  @Order(1)
  void aRestorePathThatMainSets() {
    // Stateless, so that no check of the state stands in the way of another program.
    manifest = sandbox.manifest("ledger", Flink.V2_2).upgradeMode("stateless");
    job = sandbox.apply(manifest);
    run = job.awaitRunning();
    savepoint = job.takeSavepoint("wanted").path();

    sandbox.apply(manifest.argument("restore-from", savepoint));

    assertRefused();
  }

  @Test
  @Order(2)
  void aRestorePathThatAScriptSets() {
    sandbox.apply(script("SET 'execution.state-recovery.path' = '" + savepoint + "';"));

    assertRefused();
  }

  @Test
  @Order(3)
  void droppingATableThatOutlivesTheScript() throws IOException {
    Path table = Files.createFile(sandbox.directory("test/catalog").resolve("orders"));

    sandbox
        .apply(
            script(
                """
                CREATE CATALOG shop WITH ('type' = 'directory', 'path' = '/test/catalog');
                DROP TABLE shop.`default`.orders;
                """))
        .awaitSettled();

    assertThat(table).exists();
    assertThat(assertRefused().message()).containsIgnoringCase("drop");
  }

  @Test
  @Order(4)
  void butNotDroppingOneInMemory() {
    Status status =
        sandbox
            .apply(
                script(
                    """
                    DROP TABLE IF EXISTS numbers;
                    CREATE TABLE nowhere (n BIGINT) WITH ('connector' = 'blackhole');
                    DROP TABLE IF EXISTS nowhere;
                    """))
            .awaitReady("Running");

    assertThat(status.jobId()).isNotEqualTo(run.jobId());
  }

  private Status assertRefused() {
    Status stalled = job.awaitRefused("ProgramFailed");
    job.awaitProgress(run);
    assertIntact(job).hasRuns("v1").repeatsNothing();
    return stalled;
  }

  private Manifest script(String beginning) {
    return manifest
        .without("/spec/job/jarURI")
        .without("/spec/job/entryClass")
        .without("/spec/job/args")
        .with("/spec/job/sql/script", beginning + "\n" + QUERY);
  }
}
