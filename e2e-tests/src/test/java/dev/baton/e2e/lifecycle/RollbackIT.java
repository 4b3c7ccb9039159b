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
import java.time.Instant;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A version that passes the check, but never completes a checkpoint. */
@Full
@Scenario
class RollbackIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void givesWayToTheOldVersionWithItsState() {
    manifest = sandbox.manifest("ledger", Flink.V2_2).shortSnapshotTimeout();
    job = sandbox.apply(manifest);
    Run old = job.awaitRunning();
    job.switchboard("v2").switchOn(Fault.HOLD_SNAPSHOTS);

    sandbox
        .apply(
            manifest.label("v2").option("kubernetes.operator.deployment.readiness.timeout", "40s"))
        .awaitOutputLabelled("v2");
    job.awaitStalled("RolledBack");
    run =
        job.awaitOutputOf(
            Await.present("a third run", () -> job.ledger().runs().stream().skip(2).findFirst())
                .jobId());

    assertIntact(job).hasRuns("v1", "v2", "v1").handsOver(old, run);
  }

  @Test
  @Order(2)
  void isNotTriedAgain() {
    job.awaitOneCluster(1);
    int pods = sandbox.podHistory().all().size();
    Instant since = Instant.now();

    // A failed candidate would be tried again after ten seconds.
    Await.throughout(
        Duration.ofSeconds(25),
        "nothing is started",
        () -> assertThat(sandbox.podHistory().all()).hasSize(pods));

    job.awaitStalled("RolledBack");
    job.assertUndisturbed(run, since);
  }

  @Test
  @Order(3)
  void untilTheSpecChanges() {
    Run next = sandbox.apply(manifest.label("v3")).awaitRunAfter(run);

    assertIntact(job).hasRuns("v1", "v2", "v1", "v3").handsOver(run, next);
  }
}
