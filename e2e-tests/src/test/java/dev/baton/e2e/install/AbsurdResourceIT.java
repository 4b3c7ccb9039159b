package dev.baton.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Operator;
import dev.baton.e2e.harness.Outcome;
import dev.baton.e2e.harness.Release;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Kubernetes stores deeper nesting and longer keys than Jackson reads, the harness's too. So these
 * resources are written as text, and read through kubectl.
 */
@Full
@Isolated
@Scenario
class AbsurdResourceIT {
  private static final Map<String, String> CONFIGURATIONS =
      Map.of(
          "deep", "{\"a\":".repeat(1500) + "1" + "}".repeat(1500),
          "long", "{\"" + "k".repeat(100_000) + "\":1}");

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  @Order(1)
  void theWebhookRefusesThem() {
    assertThat(CONFIGURATIONS.keySet())
        .allSatisfy(
            name -> assertThat(create(name).err()).contains("too large or too deeply nested"));
  }

  @Test
  @Order(2)
  void withoutTheWebhookTheOperatorRefusesThemAndServesOthers() {
    Release.borrowedFor(sandbox).upgrade("--set=webhook.enabled=false");
    sandbox.repairAfterwards(this::deleteThem);

    CONFIGURATIONS
        .keySet()
        .forEach(name -> Await.until(name + " is admitted", () -> create(name).succeeded()));

    for (String name : CONFIGURATIONS.keySet()) {
      Await.untilAsserted(
          name + " is refused",
          () ->
              assertThat(
                      sandbox.kubectl(
                          "get",
                          "batondep",
                          name,
                          "-o=jsonpath={.status.reason}: {.status.conditions[0].message}"))
                  .startsWith("InvalidSpec: ")
                  .contains("spec.flinkConfiguration"));
    }
    assertServes("first");
  }

  @Test
  @Order(3)
  void theOperatorStartsBesideThem() {
    Operator.restart();

    assertServes("second");
  }

  @Test
  @Order(4)
  void theyCanBeDeleted() {
    deleteThem();

    Await.untilAsserted(
        "they are gone", () -> assertThat(sandbox.kubectl("get", "batondep", "-o=name")).isEmpty());
  }

  private void assertServes(String name) {
    DeployedJob job =
        sandbox.apply(
            sandbox
                .manifest(name, Flink.V2_2)
                .missingImage()
                .with("/spec/imagePullPolicy", "Never"));
    job.awaitStalled("ImagePullFailed");
    job.deleteAndAwaitNothingLeft();
  }

  private Outcome create(String name) {
    String manifest =
        sandbox
            .manifest(name, Flink.V2_2)
            .missingImage()
            .with("/spec/flinkConfiguration", "ABSURD")
            .toString()
            .replace("\"ABSURD\"", CONFIGURATIONS.get(name));
    return Cluster.runWithInput(manifest, "kubectl", "-n", sandbox.namespace(), "create", "-f-");
  }

  private void deleteThem() {
    sandbox.kubectl("delete", "batondep", "deep", "long", "--ignore-not-found", "--wait=false");
  }
}
