package dev.baton.e2e.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.examples.ledger.audit.Run;
import dev.baton.testjob.Fault;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A batch job has no checkpoints, so a second run would write all its output again. */
@Full
class FailedBatchJobIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void itRunsAgainOnlyIfTheSpecAsksForThat() {
    Manifest manifest =
        sandbox
            .manifest("ledger", Flink.V2_2)
            .withoutUpgradeMode()
            .withoutOption("execution.checkpointing.interval")
            .option("execution.runtime-mode", "BATCH")
            .option("restart-strategy.type", "none")
            .argument("records", "50");
    DeployedJob job = sandbox.job("ledger");
    job.switchboard("v1").switchOn(Fault.CRASH);
    sandbox.apply(manifest).awaitStruck("v1", Fault.CRASH);
    job.await("the failure", status -> status.is("Stalled") || submitters() > 1);
    job.switchboard("v1").switchOff(Fault.CRASH);

    Await.throughout(
        Duration.ofSeconds(10),
        "it is left alone",
        () -> assertThat(submitters()).as("attempts").isOne());
    job.awaitStalled("JobFailed");

    sandbox
        .apply(manifest.with("/spec/job/restartPolicy", "OnFailure"))
        .awaitReady("Finished", "JobFailed");
    assertThat(job.ledger().runs()).singleElement().extracting(Run::records).isEqualTo(50);
  }

  private long submitters() {
    return sandbox.podHistory().all().stream()
        .filter(pod -> pod.component().equals("submitter"))
        .count();
  }
}
