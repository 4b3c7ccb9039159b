package dev.baton.e2e.programs;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.e2e.harness.Slow;
import dev.baton.examples.ledger.audit.Run;
import java.time.Duration;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A job that needs more slots than its parallelism, and all of its TaskManagers. */
@Full
@Slow
@Scenario
class SlotsIT {
  /** Flink's default for how long after its start a standalone cluster waits for slots. */
  private static final Duration START_UP_PERIOD = Duration.ofMinutes(5);

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void aSlotSharingGroupGetsItsTaskManager() {
    job =
        sandbox.apply(
            sandbox
                .manifest("ledger", Flink.V2_2)
                .parallelism(2)
                .argument("ledger-group", "apart")
                .option("pipeline.classpaths", "file:///opt/flink/usrlib/test-job.jar")
                .option("restart-strategy.type", "fixed-delay")
                .option("restart-strategy.fixed-delay.attempts", "3"));

    run = job.awaitRunning();

    job.awaitOneCluster(2);
  }

  @Test
  @Order(2)
  void aTaskManagerThatIsReplacedLaterUsesUpNoRestarts() {
    Await.throughout(
        START_UP_PERIOD, "the job runs", () -> assertThat(job.status().is("Ready")).isTrue());
    long checkpointed = job.awaitCheckpointed(run);

    sandbox.kubectl("delete", "pod", job.servingPod("taskmanager").name());

    job.awaitCheckpointed(run);
    assertThat(job.awaitRunning().jobId()).isEqualTo(run.jobId());
    assertIntact(job).hasRuns("v1");
    assertThat(job.ledger().repeated()).allMatch(number -> number > checkpointed);
  }
}
