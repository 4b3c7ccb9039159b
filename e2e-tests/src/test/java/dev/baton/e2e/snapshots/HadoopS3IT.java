package dev.baton.e2e.snapshots;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Example;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Slow;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** The S3 plugin that is built on Hadoop. */
@Full
@Slow
class HadoopS3IT extends OnS3 {
  HadoopS3IT() {
    super(Flink.V1_20, S3Plugin.HADOOP);
  }

  @Test
  @Order(8)
  void theExampleRuns() {
    job.deleteAndAwaitNothingLeft();
    DeployedJob example = sandbox.job("s3-ledger");
    sandbox.kubectl("delete", "secret", "s3");
    Example.of(sandbox, "s3").replace("http://s3:9000", store.endpoint()).apply();
    example.awaitRunning();
    assertThat(example.awaitSnapshot("first", "COMPLETED").path()).isIn(store.snapshots());
    assertIntact(example).hasRuns("v1");
  }
}
