package dev.baton.e2e.features;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Example;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Pod;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The scale subresource, and rescaling in place. */
@Full
@Scenario
class ScalingIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void reportsWhatTheApacheOperatorDoes() {
    job = sandbox.job("scaling");
    Example.of(sandbox, "scaling").apply();
    run = job.awaitRunning();

    JsonNode status = job.status().json();
    assertThat(status.path("lifecycleState").asText()).isEqualTo("STABLE");
    assertThat(status.path("jobManagerDeploymentStatus").asText()).isEqualTo("READY");
    assertThat(status.at("/reconciliationStatus/state").asText()).isEqualTo("DEPLOYED");
    assertThat(status.at("/jobStatus/state").asText()).isEqualTo("RUNNING");
    assertThat(status.at("/jobStatus/jobName").asText()).isEqualTo("scaling");
    assertThat(status.has("error")).isFalse();
  }

  @Test
  @Order(2)
  void growsInPlace() {
    scaleTo(2);
  }

  @Test
  @Order(3)
  void shrinksInPlace() {
    scaleTo(1);
  }

  private void scaleTo(int replicas) {
    sandbox.kubectl("scale", "batondep/scaling", "--replicas=" + replicas);

    assertThat(job.awaitReady("Running").jobId()).isEqualTo(run.jobId());
    job.awaitProgress(run);
    job.awaitOneCluster(replicas);
    assertIntact(job).hasRuns("v1");
    assertThat(
            Cluster.yaml(job.rest("/jobs/" + run.jobId()))
                .path("vertices")
                .findValuesAsText("parallelism"))
        .as("the source keeps its own parallelism")
        .containsExactly("1", String.valueOf(2 * replicas));
    assertThat(sandbox.podHistory().all()).extracting(Pod::cluster).containsOnly("1");

    JsonNode scale =
        Cluster.get(
            "/apis/flink.baton.dev/v1beta1/namespaces/"
                + sandbox.namespace()
                + "/flinkdeployments/scaling/scale");
    assertThat(scale.at("/status/replicas").asInt()).isEqualTo(replicas);
    assertThat(
            sandbox
                .kubectl(
                    "get", "pods", "-o=name", "--selector", scale.at("/status/selector").asText())
                .lines())
        .hasSize(replicas)
        .allMatch(name -> name.contains("-tm-"));
  }
}
