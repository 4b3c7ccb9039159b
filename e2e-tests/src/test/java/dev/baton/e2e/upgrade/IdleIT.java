package dev.baton.e2e.upgrade;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Core;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.WriteMeter;
import dev.baton.examples.ledger.audit.Run;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** At rest Baton writes nothing but its lease. */
@Core
@Isolated
class IdleIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void anIdleMinuteAfterAnUpgradeCausesNoWrite() {
    try (WriteMeter meter = new WriteMeter()) {
      long atStart = meter.writes();
      Manifest manifest = sandbox.manifest("ledger", Flink.V2_2);
      DeployedJob job = sandbox.apply(manifest);
      Run first = job.awaitRunning();
      Run second = sandbox.apply(manifest.label("v2")).awaitRunAfter(first);
      job.awaitOneCluster(1);
      job.await(
          "the old cluster is forgotten", status -> status.json().path("clusters").size() == 1);
      meter.awaitLeaseRenewals(2); // the pass that wrote that status may still be tidying up

      long atRest = meter.writes();
      long renewals = meter.leaseRenewals();
      Instant since = Instant.now();
      assertThat(atRest).as("the meter sees the upgrade's writes").isGreaterThan(atStart);
      Await.throughout(
          Duration.ofMinutes(1),
          "it stays Ready",
          () -> assertThat(job.status().is("Ready")).isTrue());

      assertThat(meter.writes() - atRest).as("writes in an idle minute").isZero();
      assertThat(meter.leaseRenewals()).isGreaterThan(renewals);
      job.assertUndisturbed(second, since);
      assertIntact(job).handsOver(first, second).repeatsNothing();
    }
  }
}
