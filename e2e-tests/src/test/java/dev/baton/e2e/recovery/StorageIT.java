package dev.baton.e2e.recovery;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Storage that looks empty, or cannot be read, is never taken for a job without state. */
@Full
@Scenario
class StorageIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void starts() {
    manifest = sandbox.manifest("ledger", Flink.V1_20).shortSnapshotTimeout();
    job = sandbox.apply(manifest);
    run = job.awaitRunning();
  }

  @Test
  @Order(2)
  void otherStorageAtTheSamePathIsRefused() {
    Instant since = Instant.now();
    Manifest elsewhere =
        manifest
            .label("elsewhere")
            .with("/spec/podTemplate/spec/volumes/0/hostPath/path", sandbox.hostPath("other"));

    assertThat(sandbox.apply(elsewhere).awaitStalled("StorageUnreachable").message())
        .contains("/state/ledger");

    job.assertUndisturbed(run, since);
    assertThat(sandbox.apply(manifest).awaitRunning().jobId()).isEqualTo(run.jobId());
  }

  @Test
  @Order(3)
  void aRecoveryWaitsForStorageThatIsUnreachable() throws IOException {
    long checkpointed = job.awaitCheckpointed(run);
    Path away = job.state().resolveSibling("away");
    Files.move(job.state(), away);
    Files.createFile(job.state()); // in the directory's place, so that nothing can create it anew
    sandbox.kubectl("delete", "pod", job.servingPod("jobmanager").name(), "--wait=false");

    job.awaitStalled("StorageUnreachable");
    assertIntact(job).hasRuns("v1");

    Files.delete(job.state());
    Files.move(away, job.state());
    run = job.awaitRunAfter(run, "StorageUnreachable");
    assertIntact(job).hasRuns("v1", "v1").resumesAfter(checkpointed, run);
  }
}
