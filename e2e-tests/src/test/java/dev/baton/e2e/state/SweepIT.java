package dev.baton.e2e.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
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

/** What a sweep leaves alone while no retention is set. */
@Full
@Scenario
class SweepIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run first;

  @Test
  @Order(1)
  void theCheckpointsThatAStatelessUpgradeAndItsUndoingGaveUp() {
    manifest =
        sandbox
            .manifest("ledger", Flink.V2_2)
            .upgradeMode("stateless")
            .option("jobmanager.archive.fs.dir", "file:///state/ledger/history-server")
            .option("execution.checkpointing.savepoint-dir", "file:///state/ledger/check-out");
    job = sandbox.apply(manifest);
    first = job.awaitRunning();
    Run second = sandbox.apply(manifest.label("v2")).awaitRunAfter(first);
    sandbox.apply(manifest).awaitRunAfter(second);

    assertThat(sandbox.local(job.awaitSweep())).doesNotExist();

    assertThat(job.newestCheckpoint(first)).as("the checkpoint of " + first).isPositive();
    assertThat(job.newestCheckpoint(second)).as("the checkpoint of " + second).isPositive();
  }

  @Test
  @Order(2)
  void theUsersOwnArchive() {
    assertThat(job.state().resolve("history-server").resolve(first.jobId())).exists();
  }

  @Test
  @Order(3)
  void aStopsSavepointIsListedWhateverItsDirectoryIsCalled() {
    String savepoint =
        sandbox
            .apply(manifest.upgradeMode("savepoint").with("/spec/job/state", "suspended"))
            .awaitReady("Suspended")
            .json()
            .at("/current/end/savepoint")
            .asText();
    assertThat(savepoint).contains("/check-out/");

    Await.until("no pod is left", () -> job.pods().isEmpty());
    job.awaitSnapshot("the stop's savepoint is listed", each -> each.path().equals(savepoint));
  }
}
