package dev.baton.e2e.state;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;

import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Every way to restart a job keeps its state, though the spec does not ask for that. */
@Full
@Scenario
class UnsetUpgradeModeIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void suspendingAndResuming() {
    manifest = sandbox.manifest("ledger", Flink.V1_20).withoutUpgradeMode();
    job = sandbox.apply(manifest);
    run = job.awaitRunning();

    sandbox.apply(manifest.with("/spec/job/state", "suspended")).awaitReady("Suspended");
    sandbox.apply(manifest);

    assertTheNextRunCarriesOn();
  }

  @Test
  @Order(2)
  void aRestartNonce() {
    sandbox.apply(manifest.with("/spec/restartNonce", 1));

    assertTheNextRunCarriesOn();
  }

  @Test
  @Order(3)
  void scaling() {
    sandbox.kubectl("scale", "batondep/ledger", "--replicas=1");

    assertTheNextRunCarriesOn();
  }

  private void assertTheNextRunCarriesOn() {
    Run old = run;
    run = job.awaitRunAfter(old);
    assertIntact(job).handsOver(old, run).repeatsNothing();
  }
}
