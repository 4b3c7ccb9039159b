package dev.baton.e2e.lifecycle;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.examples.ledger.audit.Run;
import dev.baton.testjob.Fault;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Deletion ends by itself, and leaves nothing but state, from every phase. */
@Full
class DeletionIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void ofAJobThatNeverStarts() {
    DeployedJob job = sandbox.apply(manifest().missingImage());
    job.awaitStalled("ImagePullFailed");

    job.deleteAndAwaitNothingLeft();
  }

  @Test
  void ofASuspendedJob() {
    DeployedJob job = sandbox.apply(manifest().with("/spec/job/state", "suspended"));
    job.awaitReady("Suspended");

    job.deleteAndAwaitNothingLeft();
  }

  @Test
  void whileMainHangs() {
    DeployedJob job = sandbox.job("ledger");
    job.switchboard("v1").switchOn(Fault.HOLD_MAIN);
    sandbox.apply(manifest()).awaitStruck("v1", Fault.HOLD_MAIN);

    job.deleteAndAwaitNothingLeft();
  }

  @Test
  void ofAnUnprovenJobInTheForeground() {
    DeployedJob job = sandbox.job("ledger");
    job.switchboard("v1").switchOn(Fault.HOLD_SNAPSHOTS);
    sandbox.apply(manifest()).awaitOutputLabelled("v1");

    // Kubernetes removes the children while the finalizer is still pending.
    sandbox.kubectl("delete", "batondep", "ledger", "--cascade=foreground", "--wait=false");
    job.deleteAndAwaitNothingLeft();
  }

  @Test
  void whileAnUpgradesStopHangs() {
    DeployedJob job = sandbox.apply(manifest());
    job.awaitRunning();
    job.switchboard("v1").switchOn(Fault.HOLD_SAVEPOINTS);
    sandbox.apply(manifest().label("v2")).awaitStruck("v1", Fault.HOLD_SAVEPOINTS);

    job.deleteAndAwaitNothingLeft();

    assertIntact(job).hasRuns("v1");
  }

  @Test
  void keepsTheCheckpointsWhenTheLastSavepointCannotBeTaken() {
    DeployedJob job =
        sandbox.apply(
            manifest()
                .shortSnapshotTimeout()
                .option("kubernetes.operator.job.savepoint-on-deletion", "true"));
    Run run = job.awaitRunning();
    job.switchboard("v1").switchOn(Fault.HOLD_SAVEPOINTS);

    job.deleteAndAwaitNothingLeft();

    assertThat(job.switchboard("v1").hasStruck(Fault.HOLD_SAVEPOINTS)).isTrue();
    assertThat(job.newestCheckpoint(run)).isPositive();
  }

  private Manifest manifest() {
    return sandbox.manifest("ledger", Flink.V2_2);
  }
}
