package dev.baton.e2e.features;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.examples.ledger.audit.Run;
import dev.baton.testjob.Fault;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The Apache operator's health check, for a job that Flink keeps running. */
@Full
class HealthCheckIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void aJobThatCompletesNoCheckpointIsStartedAgain() {
    DeployedJob job =
        sandbox.apply(
            sandbox
                .manifest("ledger", Flink.V2_2)
                .option("kubernetes.operator.cluster.health-check.enabled", "true")
                .option(
                    "kubernetes.operator.cluster.health-check.checkpoint-progress.window", "30 s"));
    Run first = job.awaitRunning();
    long checkpointed = job.awaitCheckpointed(first);

    job.switchboard("v1").switchOn(Fault.HOLD_SNAPSHOTS);
    assertThat(job.awaitEvent("JobLost")).contains("health check", "no checkpoint");
    job.switchboard("v1").switchOff(Fault.HOLD_SNAPSHOTS);

    Run second = job.awaitRunAfter(first);
    assertIntact(job).resumesAfter(checkpointed, second);
  }
}
