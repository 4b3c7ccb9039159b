package dev.baton.e2e.failures;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Operator;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.examples.ledger.audit.Run;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** The installed CRD lacks a status field, so the API server drops what the operator writes. */
@Full
@Isolated
class OutdatedCrdIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private static final String CRD = "flinkdeployments.flink.baton.dev";
  private static final String STATUS =
      "/spec/versions/0/schema/openAPIV3Schema/properties/status/properties/";

  @Test
  void theOperatorActsOnNothingThatWasNotStoredAndSaysWhy() {
    Runnable update = removeFromStatus("candidate");

    DeployedJob job = sandbox.apply(sandbox.manifest("ledger", Flink.V2_2));

    assertThat(job.awaitStalled("CrdOutdated").message())
        .containsPattern("CRD|CustomResourceDefinition");
    Await.throughout(
        Duration.ofSeconds(10), "nothing is created", () -> assertThat(job.children()).isEmpty());

    update.run();
    job.awaitRunning("CrdOutdated");
    assertIntact(job).hasRuns("v1");
  }

  @Test
  void aRestartedOperatorDoesNotTakeAHiddenRunForNone() {
    DeployedJob job = sandbox.apply(sandbox.manifest("ledger", Flink.V2_2));
    Run run = job.awaitRunning();
    Runnable update = removeFromStatus("current");

    Operator.restart();

    assertThat(job.awaitEvent("CrdOutdated")).contains("CRD");
    update.run();
    Await.until("the run shows again", () -> !job.status().cluster().isEmpty());
    sandbox.apply(sandbox.manifest("ledger", Flink.V2_2).label("v2"));
    Run next = job.awaitRunAfter(run, "CrdOutdated");
    assertIntact(job).hasRuns("v1", "v2").handsOver(run, next);
  }

  /** Returns what puts the field back. */
  private Runnable removeFromStatus(String field) {
    String path = STATUS + field;
    JsonNode schema =
        Cluster.get("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/" + CRD)
            .requiredAt(path);
    Runnable update =
        () -> patch("{\"op\":\"add\",\"path\":\"%s\",\"value\":%s}".formatted(path, schema));
    sandbox.repairAfterwards(update);
    patch("{\"op\":\"remove\",\"path\":\"%s\"}".formatted(path));
    Await.until(
        "the field is unknown",
        () -> !Cluster.run("kubectl", "explain", "flinkdeployment.status." + field).succeeded());
    return update;
  }

  private static void patch(String operation) {
    Cluster.kubectl("patch", "crd", CRD, "--type=json", "-p", "[" + operation + "]");
  }
}
