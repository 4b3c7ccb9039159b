package dev.baton.e2e.snapshots;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.e2e.harness.Status;
import dev.baton.examples.ledger.audit.Run;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** New resources that find state in their directories, and state that is too old. */
@Full
@Scenario
class InheritanceIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;
  private Run first;

  @Test
  @Order(1)
  void aNewResourceThatStartsEmptyBesideStateSaysSo() {
    manifest = sandbox.manifest("ledger", Flink.V2_2);
    job = sandbox.apply(manifest);
    first = job.awaitRunning();
    assertThat(job.events("StateIgnored")).isEmpty();
    job.deleteAndAwaitNothingLeft();

    run = sandbox.apply(manifest).awaitRunAfter(first);
    assertIntact(job).startsEmpty(run);
    assertThat(job.awaitEvent("StateIgnored")).contains(first.jobId(), "resumeFromStorage");
  }

  @Test
  @Order(2)
  void twoHistoriesStallUntilOneIsNamed() {
    job.awaitCheckpointed(run);
    job.deleteAndAwaitNothingLeft();
    Status stalled =
        sandbox
            .apply(manifest.with("/spec/job/resumeFromStorage", true))
            .awaitStalled("StateAmbiguous");
    assertThat(stalled.message()).contains(first.jobId() + "/chk-", run.jobId() + "/chk-");
    assertIntact(job).hasRuns("v1", "v1");

    String chosen =
        "file:///state/ledger/checkpoints/" + run.jobId() + "/chk-" + job.newestCheckpoint(run);
    manifest = manifest.with("/spec/job/initialSavepointPath", chosen);
    run = sandbox.apply(manifest).awaitRunAfter(run);
    assertIntact(job).resumesAfter(1, run);
  }

  @Test
  @Order(3)
  void oldStateWaitsForAPersonAndOutranksThePathInTheManifest() {
    long checkpointed = job.awaitCheckpointed(run);
    job.deleteAndAwaitNothingLeft();
    manifest = manifest.with("/spec/job/resumeFromStorage", true);
    assertThat(
            sandbox
                .apply(manifest.with("/spec/job/maxStateAge", "2 s"))
                .awaitStalled("StateTooOld")
                .message())
        .contains(run.jobId());

    run = sandbox.apply(manifest.with("/spec/job/maxStateAge", "1 h")).awaitRunAfter(run);
    assertIntact(job).resumesAfter(checkpointed, run);
  }
}
