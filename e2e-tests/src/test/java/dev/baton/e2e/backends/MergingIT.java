package dev.baton.e2e.backends;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.examples.ledger.audit.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A task that takes over from several others imports RocksDB's files. */
@Full
class MergingIT {
  private static final int RECORDS_UNTIL_EVERY_TIMER_HAS_FIRED = 700;

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void timersListsAndMapsAreWholeAfterScalingOutAndIn() {
    Manifest manifest =
        sandbox
            .manifest("kinds", Flink.V2_2)
            .upgradeMode("last-state")
            .with("/spec/job/entryClass", "dev.baton.testjob.StateKindsJob")
            .option("taskmanager.numberOfTaskSlots", "3")
            .option("state.backend.type", "rocksdb")
            .option("execution.checkpointing.incremental", "true");
    DeployedJob job = sandbox.apply(manifest.parallelism(2));
    Run run = job.awaitRunning();
    awaitTimers(job, run);

    for (int parallelism : new int[] {3, 1}) {
      sandbox.apply(manifest.label("p" + parallelism).parallelism(parallelism));
      run = job.awaitRunAfter(run);
      awaitTimers(job, run);

      assertIntact(job);
      assertThat(sandbox.kubectl("logs", job.servingPod("taskmanager").name()))
          .containsPattern("Completed importing .* in operator KeyedProcessOperator");
    }
  }

  private static void awaitTimers(DeployedJob job, Run run) {
    Await.until(
        "every timer that the job began with has fired",
        () -> job.written(run) > run.lowest() + RECORDS_UNTIL_EVERY_TIMER_HAS_FIRED);
  }
}
