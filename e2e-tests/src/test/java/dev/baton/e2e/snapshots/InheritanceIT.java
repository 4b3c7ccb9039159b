package dev.baton.e2e.snapshots;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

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

/** New resources that find state in their directories, and state that is too old. */
@Full
@Scenario
class InheritanceIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void oneOfAnotherNameStartsEmptyBesideTheStateAndSaysSo() {
    Manifest neighbour =
        sandbox
            .manifest("neighbour", Flink.V2_2)
            .option("execution.checkpointing.dir", "file:///state/ledger/checkpoints");
    DeployedJob other = sandbox.apply(neighbour);
    Run first = other.awaitRunning();
    assertThat(other.events("StateIgnored")).isEmpty();
    other.deleteAndAwaitNothingLeft();

    manifest = sandbox.manifest("ledger", Flink.V2_2);
    job = sandbox.apply(manifest);
    run = job.awaitRunning();

    assertIntact(job).startsEmpty(run);
    assertThat(job.awaitEvent("StateIgnored")).contains(first.jobId(), "neighbour");
  }

  @Test
  @Order(2)
  void oldStateWaitsForAPerson() {
    long checkpointed = job.awaitCheckpointed(run);
    job.deleteAndAwaitNothingLeft();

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
