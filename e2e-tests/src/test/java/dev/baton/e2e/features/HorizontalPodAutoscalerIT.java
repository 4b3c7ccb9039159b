package dev.baton.e2e.features;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.examples.ledger.audit.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Kubernetes' own controller, on a manifest that has only job.parallelism. */
@Full
class HorizontalPodAutoscalerIT {
  /** The lab has no metrics server, and the controller enforces these bounds without one. */
  private static final String HPA =
      """
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: orders}
      spec:
        scaleTargetRef: {apiVersion: flink.baton.dev/v1beta1, kind: FlinkDeployment, name: orders}
        minReplicas: %d
        maxReplicas: 3
      """;

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void startsFromTheSizeThatTheJobHasAndScalesItWithItsState() {
    sandbox.applyYaml(HPA.formatted(1)).require();
    DeployedJob job =
        sandbox.apply(
            sandbox
                .manifest("orders", Flink.V2_2)
                .option("taskmanager.numberOfTaskSlots", "2")
                .parallelism(2));
    Run first = job.awaitRunning();

    Await.until(
        "the controller reads the scale",
        () ->
            sandbox
                .kubectl("get", "hpa/orders", "-o=jsonpath={.status.currentReplicas}")
                .strip()
                .equals("1"));
    assertThat(job.awaitReady("Running").jobId()).isEqualTo(first.jobId());

    sandbox.applyYaml(HPA.formatted(2)).require();

    job.awaitRunAfter(first);
    job.awaitOneCluster(2);
    assertIntact(job).hasRuns("v1", "v1");
  }
}
