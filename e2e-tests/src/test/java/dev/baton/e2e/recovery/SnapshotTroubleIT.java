package dev.baton.e2e.recovery;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.e2e.harness.Status;
import dev.baton.examples.ledger.audit.Run;
import dev.baton.testjob.Fault;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The job that is to be replaced cannot take a snapshot. */
@Full
@Scenario
class SnapshotTroubleIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void starts() {
    manifest = sandbox.manifest("ledger", Flink.V2_2).shortSnapshotTimeout();
    job = sandbox.apply(manifest);
    run = job.awaitRunning();
  }

  @Test
  @Order(2)
  void aSavepointThatOutlastsItsTimeoutIsTriedAgain() {
    Run old = run;
    job.switchboard("v1").switchOn(Fault.HOLD_SAVEPOINTS);
    sandbox.apply(manifest.label("v2")).awaitStruck("v1", Fault.HOLD_SAVEPOINTS);
    Await.until(
        "the savepoint expires",
        () ->
            Cluster.yaml(job.rest("/jobs/" + old.jobId() + "/checkpoints"))
                .at("/latest/failed/is_savepoint")
                .asBoolean());

    job.switchboard("v1").switchOff(Fault.HOLD_SAVEPOINTS);
    run = job.awaitRunAfter(old);

    assertIntact(job).hasRuns("v1", "v2").handsOver(old, run);
  }

  @Test
  @Order(3)
  void savepointsThatKeepFailingLeaveTheJobRunningAndNameTheWayOut() {
    job.switchboard("v2").switchOn(Fault.FAIL_SAVEPOINTS);

    Status stalled = sandbox.apply(manifest.label("v3")).awaitStalled("SavepointFailed");

    assertThat(stalled.message()).contains("last-state");
    job.awaitProgress(run);
    assertIntact(job).hasRuns("v1", "v2");
  }

  @Test
  @Order(4)
  void lastStateIsTheWayOut() {
    long checkpointed = job.awaitCheckpointed(run);
    manifest = manifest.upgradeMode("last-state");
    run = sandbox.apply(manifest.label("v3")).awaitRunAfter(run);

    assertIntact(job).hasRuns("v1", "v2", "v3").resumesAfter(checkpointed, run);
  }

  @Test
  @Order(5)
  void backpressureThatLetsNoSnapshotCompleteDoesNotHoldUpTheFix() {
    long checkpointed = job.awaitCheckpointed(run);
    job.switchboard("v3").switchOn(Fault.BACKPRESSURE);
    job.awaitStruck("v3", Fault.BACKPRESSURE);

    run = sandbox.apply(manifest.label("v4")).awaitRunAfter(run);

    assertIntact(job).hasRuns("v1", "v2", "v3", "v4").resumesAfter(checkpointed, run);
  }
}
