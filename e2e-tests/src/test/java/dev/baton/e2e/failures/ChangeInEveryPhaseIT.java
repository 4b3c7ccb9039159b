package dev.baton.e2e.failures;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import dev.baton.testjob.Fault;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A change takes effect even while the first cluster is starting and never will. */
@Full
@Scenario
class ChangeInEveryPhaseIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void whileTheFirstClusterNeverStarts() {
    manifest = sandbox.manifest("ledger", Flink.V2_2);
    job = sandbox.apply(manifest.missingImage());
    job.awaitStalled("ImagePullFailed");

    run = sandbox.apply(manifest).awaitRunning();

    assertIntact(job).hasRuns("v1");
    job.awaitOneCluster(1);
  }

  @Test
  @Order(2)
  void whileACandidateIsBeingPrepared() {
    job.switchboard("dropped").switchOn(Fault.HOLD_MAIN);
    sandbox.apply(manifest.label("dropped")).awaitStruck("dropped", Fault.HOLD_MAIN);

    Run old = run;
    manifest = manifest.label("v2").option("execution.checkpointing.num-retained", "2");
    run = sandbox.apply(manifest).awaitRunAfter(old);

    assertIntact(job).hasRuns("v1", "v2").handsOver(old, run).repeatsNothing();
    assertThat(job.events("Upgrading"))
        .anySatisfy(
            event ->
                assertThat(event)
                    .contains("job.args", "flinkConfiguration")
                    .doesNotContain("image"));
  }

  @Test
  @Order(3)
  void whileTheOldJobIsStopping() {
    job.switchboard("v2").switchOn(Fault.HOLD_SAVEPOINTS);
    sandbox.apply(manifest.label("v3")).awaitStruck("v2", Fault.HOLD_SAVEPOINTS);

    sandbox
        .apply(manifest.label("v4"))
        .await("the change is seen", status -> status.phase().equals("Stopping"));
    job.switchboard("v2").switchOff(Fault.HOLD_SAVEPOINTS);
    run = job.awaitRunAfter(run);

    // The prepared version goes first, so that the job is not down while v4 starts.
    assertIntact(job).hasRuns("v1", "v2", "v3", "v4").repeatsNothing();
  }

  @Test
  @Order(4)
  void whileANewVersionIsUnproven() {
    Run proven = run;
    job.switchboard("v5").switchOn(Fault.HOLD_SNAPSHOTS);
    sandbox.apply(manifest.label("v5").shortSnapshotTimeout()).awaitOutputLabelled("v5");
    assertThat(job.status().phase()).isEqualTo("Proving");

    run = sandbox.apply(manifest.label("v6").upgradeMode("last-state")).awaitRunAfter(proven);

    assertIntact(job).hasRuns("v1", "v2", "v3", "v4", "v5", "v6").handsOver(proven, run);
    job.awaitOneCluster(1);
  }
}
