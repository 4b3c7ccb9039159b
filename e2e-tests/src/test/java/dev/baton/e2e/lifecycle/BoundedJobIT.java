package dev.baton.e2e.lifecycle;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Operator;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** A job that has finished is never run again unasked. */
@Full
@Isolated
@Scenario
class BoundedJobIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;

  @Test
  @Order(1)
  void finishesAndReleasesItsPods() {
    manifest = sandbox.manifest("ledger", Flink.V2_2).argument("records", "200");
    job = sandbox.apply(manifest);

    job.awaitReady("Finished");

    Await.until("no pod is left", () -> job.pods().isEmpty());
    assertIntact(job).hasRuns("v1").repeatsNothing();
    assertThat(job.ledger().runs().get(0).records()).isEqualTo(200);
  }

  @Test
  @Order(2)
  void staysFinishedWhenTheOperatorRestartsAndItsObjectsAreDeleted() {
    sandbox.repairAfterwards(Operator::start);
    sandbox.kubectl("delete", "statefulsets,services,configmaps", "--selector", job.selector());
    Operator.restart();
    sandbox.apply(manifest.with("/metadata/labels", Map.of("touched", "yes")));
    Await.until("the new leader has looked at it", () -> Operator.reconciles() > 0);

    Await.throughout(
        Duration.ofSeconds(10),
        "it stays finished",
        () -> {
          assertThat(job.status().reason()).isEqualTo("Finished");
          assertThat(job.pods()).isEmpty();
        });
    assertIntact(job).hasRuns("v1");
  }
}
