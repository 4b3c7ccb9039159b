package dev.baton.e2e.snapshots;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Node;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.examples.ledger.audit.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A job that claims its checkpoint goes on using the files of the runs before it. */
@Full
class SharedFilesIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void retentionLeavesThemAndTheJobRecovers() {
    Manifest manifest =
        sandbox
            .manifest("ledger", Flink.V2_2)
            .upgradeMode("last-state")
            .option("state.backend.type", "rocksdb")
            .option("execution.checkpointing.incremental", "true")
            .option("state.storage.fs.memory-threshold", "0")
            // With more checkpoints than Baton asks for, compaction would soon replace the old
            // files.
            .option("execution.checkpointing.interval", "1h")
            .option("execution.state-recovery.claim-mode", "CLAIM");
    DeployedJob job = sandbox.apply(manifest);
    Run first = job.awaitRunning();
    Run second = sandbox.apply(manifest.label("v2")).awaitRunAfter(first);

    // Its listing is all that names the first run.
    sandbox.kubectl(
        "delete",
        "batonsnp",
        job.awaitSnapshot("the checkpoint", each -> !each.status("jobId").isEmpty()).name());
    job.await(
        "a sweep that spares its files",
        status -> !status.json().at("/retention/sharedAt").isMissingNode());
    assertThat(job.state().resolve("checkpoints/" + first.jobId() + "/shared"))
        .isNotEmptyDirectory();

    Node.killJvm(job.servingPod("jobmanager"));
    Run recovered = job.awaitRunAfter(second);
    assertIntact(job).resumesAfter(second.lowest() - 1, recovered);
    assertThat(job.status().restoredFrom()).contains(second.jobId());
  }
}
