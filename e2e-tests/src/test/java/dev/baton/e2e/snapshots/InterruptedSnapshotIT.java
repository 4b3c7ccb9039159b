package dev.baton.e2e.snapshots;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Listed;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Operator;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.examples.ledger.audit.Run;
import dev.baton.testjob.Fault;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** Slow snapshots, and an operator that goes away in the middle of one. */
@Full
@Isolated
class InterruptedSnapshotIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void eachRequestMakesOneSavepointAndNothingPilesUp() {
    Manifest manifest = sandbox.manifest("ledger", Flink.V2_2);
    DeployedJob job = sandbox.apply(manifest);
    Run run = job.awaitRunning();
    sandbox.repairAfterwards(Operator::start);

    job.switchboard("v1").switchOn(Fault.HOLD_SNAPSHOTS);
    job.request("one", "savepoint: {}");
    job.awaitSnapshot("one", "IN_PROGRESS");
    job.request("two", "savepoint: {}");
    sandbox.apply(manifest.option("kubernetes.operator.periodic.savepoint.interval", "1 s"));
    job.awaitSnapshot("a periodic request", each -> each.occasion().equals("PERIODIC"));
    Await.throughout(
        Duration.ofSeconds(6),
        "one is in flight, and one periodic one waits",
        () ->
            assertThat(job.snapshots())
                .hasSize(3)
                .filteredOn(each -> each.state().equals("IN_PROGRESS"))
                .hasSize(1));

    Operator.scale(0);
    sandbox.apply(manifest.option("kubernetes.operator.periodic.savepoint.interval", "1 h"));
    job.switchboard("v1").switchOff(Fault.HOLD_SNAPSHOTS);
    job.awaitCheckpointed(run);
    Operator.start();

    Await.untilAsserted(
        "all are complete",
        () -> assertThat(job.snapshots()).hasSize(3).allMatch(Listed::isComplete));
    assertThat(job.state().resolve("savepoints").toFile().list())
        .filteredOn(name -> name.startsWith("savepoint-"))
        .hasSize(3);
    assertIntact(job).hasRuns("v1").repeatsNothing();
  }
}
