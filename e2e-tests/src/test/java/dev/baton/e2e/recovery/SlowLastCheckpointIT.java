package dev.baton.e2e.recovery;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import dev.baton.testjob.Fault;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The checkpoint before a last-state upgrade takes long, as it does with large state. */
@Full
@Scenario
class SlowLastCheckpointIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void whatTheJobDidMeanwhileIsNotDoneAgain() {
    Manifest manifest =
        sandbox
            .manifest("ledger", Flink.V2_2)
            .upgradeMode("last-state")
            .option("execution.checkpointing.interval", "1h");
    DeployedJob job = sandbox.apply(manifest);
    Run old = job.awaitRunning();
    Await.until("a first checkpoint", () -> job.newestCheckpoint(old) > 0);

    job.switchboard("v1").switchOn(Fault.HOLD_SNAPSHOTS);
    sandbox.apply(manifest.label("v2")).awaitStruck("v1", Fault.HOLD_SNAPSHOTS);
    Instant slow = job.awaitProgress(old).end().plusSeconds(3);
    Run meanwhile =
        Await.present(
            "records from three seconds into the checkpoint",
            () -> job.ledger().run(old.jobId()).filter(run -> run.end().isAfter(slow)));
    job.switchboard("v1").switchOff(Fault.HOLD_SNAPSHOTS);
    Run next = job.awaitRunAfter(old);

    assertIntact(job).hasRuns("v1", "v2").resumesAfter(meanwhile.highest(), next);
  }
}
