package dev.baton.e2e.lifecycle;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import dev.baton.testjob.Fault;
import java.time.Duration;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Stopping and starting on request, and a job that Flink gives up on. Every way keeps the state,
 * though the spec has no upgradeMode that asks for it.
 */
@Full
@Scenario
class SuspendAndRestartIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;
  private String savepoint;
  private Run beforeSavepoint;
  private long checkpointed;

  @Test
  @Order(1)
  void suspendingReleasesThePods() {
    manifest =
        sandbox
            .manifest("ledger", Flink.V1_20)
            .withoutUpgradeMode()
            .option("restart-strategy.type", "none");
    job = sandbox.apply(manifest);
    beforeSavepoint = job.awaitRunning();

    sandbox.apply(manifest.with("/spec/job/state", "suspended")).awaitReady("Suspended");

    Await.until("no pod is left", () -> job.pods().isEmpty());
  }

  @Test
  @Order(2)
  void resumingCarriesOn() {
    run = sandbox.apply(manifest).awaitRunAfter(beforeSavepoint);
    savepoint = job.status().restoredFrom();

    assertIntact(job).hasRuns("v1", "v1").handsOver(beforeSavepoint, run).repeatsNothing();
  }

  @Test
  @Order(3)
  void restartNonceRestartsWithState() {
    Run old = run;
    manifest = manifest.with("/spec/restartNonce", 1);
    run = sandbox.apply(manifest).awaitRunAfter(old);

    assertIntact(job).handsOver(old, run).repeatsNothing();
  }

  @Test
  @Order(4)
  void scalingRestartsWithState() {
    Run old = run;
    sandbox.kubectl("scale", "batondep/ledger", "--replicas=1");
    run = job.awaitRunAfter(old);

    assertIntact(job).handsOver(old, run).repeatsNothing();
  }

  @Test
  @Order(5)
  void savepointRedeployNonceGoesBackToTheNamedSavepoint() {
    manifest =
        manifest
            .with("/spec/job/initialSavepointPath", savepoint)
            .with("/spec/job/savepointRedeployNonce", 1);
    run = sandbox.apply(manifest).awaitRunAfter(run);

    assertIntact(job).handsOver(beforeSavepoint, run);
  }

  @Test
  @Order(6)
  void restartPolicyNeverLeavesAFailedJobAlone() {
    sandbox.apply(manifest.with("/spec/job/restartPolicy", "Never")).awaitReady("Running");
    checkpointed = job.awaitCheckpointed(run);
    job.switchboard("v1").switchOn(Fault.CRASH);

    assertThat(job.awaitStalled("JobFailed").message()).contains("crashes on request");
    job.switchboard("v1").switchOff(Fault.CRASH);
    int pods = sandbox.podHistory().all().size();
    Await.throughout(
        Duration.ofSeconds(20),
        "nothing is started",
        () -> assertThat(sandbox.podHistory().all()).hasSize(pods));
  }

  @Test
  @Order(7)
  void restartPolicyOnFailureBringsItBackWithItsNewestState() {
    run = sandbox.apply(manifest).awaitRunAfter(run, "JobFailed");

    assertIntact(job).resumesAfter(checkpointed, run);
  }
}
