package dev.baton.e2e.state;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Outcome;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A job that takes checkpoints, and has no directory for them that outlives its pods. */
@Full
@Scenario
class NowhereToKeepStateIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void aStatefulModeIsRefusedWithADirectoryInThePod() {
    Outcome outcome =
        sandbox.tryApply(
            sandbox
                .manifest("ledger", Flink.V2_2)
                .option("execution.checkpointing.dir", "file:///tmp/checkpoints"),
            "--dry-run=server");

    assertThat(outcome.succeeded()).as("admitted, with " + outcome.err()).isFalse();
    assertThat(outcome.err()).contains("file:///tmp/checkpoints");
  }

  @Test
  @Order(2)
  void itIsNotUpgradedUnasked() {
    manifest =
        sandbox
            .manifest("ledger", Flink.V2_2)
            .withoutUpgradeMode()
            .withoutOption("execution.checkpointing.dir")
            .withoutOption("execution.checkpointing.savepoint-dir");
    job = sandbox.apply(manifest);
    run = job.awaitRunning();

    assertItRunsOnDespite(manifest.label("v2"));
  }

  @Test
  @Order(3)
  void itIsNotSuspendedUnasked() {
    assertItRunsOnDespite(manifest.with("/spec/job/state", "suspended"));
  }

  @Test
  @Order(4)
  void statelessLetsItGo() {
    run = sandbox.apply(manifest.label("v2").upgradeMode("stateless")).awaitRunAfter(run);

    assertIntact(job).hasRuns("v1", "v2").startsEmpty(run);
  }

  @Test
  @Order(5)
  void oneWithADirectoryInThePodGoesOnOnceItIsGivenASharedOne() {
    job.deleteAndAwaitNothingLeft();
    Manifest shared = sandbox.manifest("local", Flink.V2_2).withoutUpgradeMode();
    DeployedJob local =
        sandbox.apply(
            shared
                .option("execution.checkpointing.dir", "file:///tmp/checkpoints")
                .withoutOption("execution.checkpointing.savepoint-dir"));
    Run old = local.awaitRunning();

    Run next = sandbox.apply(shared.label("v2")).awaitRunAfter(old);

    assertIntact(local).handsOver(old, next).repeatsNothing();
  }

  private void assertItRunsOnDespite(Manifest change) {
    assertThat(sandbox.apply(change).awaitRefused("StateNotDurable").message())
        .contains("stateless");
    job.awaitProgress(run);
    assertIntact(job).hasRuns("v1").repeatsNothing();
  }
}
