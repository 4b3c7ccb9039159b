package dev.baton.e2e.features;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Example;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.e2e.harness.Slow;
import dev.baton.examples.ledger.audit.Run;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * One submitter and one job jar on every supported Flink. The job is upgraded through all of them,
 * so each checks and restores a savepoint, and each is stopped with one.
 */
@Full
@Slow
@Scenario
class VersionsIT {
  private static final String NAME = "vertex-parallelism";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private final List<String> labels = new ArrayList<>(List.of("v1"));
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void startsOnTheOldest() {
    job = sandbox.job(NAME);
    on(Flink.V1_18).replace("c420:3", "c420:1").apply();
    run = job.awaitRunning();
  }

  @ParameterizedTest
  @EnumSource
  @Order(2)
  void isUpgradedWithAVertexOfAnotherWidth(Flink flink) {
    upgradeTo(flink);
  }

  @Test
  @Order(3)
  void isUpgradedOnTheNewest() {
    upgradeTo(Flink.V2_3);
  }

  private void upgradeTo(Flink flink) {
    Run old = run;
    int width = 3 + labels.size() % 2;
    String label = "v" + (labels.size() + 1);
    labels.add(label);

    // A change of the major version draws a warning.
    on(flink)
        .replace("c420:3", "c420:" + width)
        .replace("--label, v1", "--label, " + label)
        .applyAndListWarnings();
    run = job.awaitRunAfter(old);

    assertIntact(job).hasRuns(labels.toArray(String[]::new)).handsOver(old, run).repeatsNothing();
    job.awaitOneCluster(2);
    assertThat(Cluster.yaml(job.rest("/overview")).path("flink-version").asText())
        .startsWith(flink.line());
    assertThat(
            Cluster.yaml(job.rest("/jobs/" + run.jobId()))
                .path("vertices")
                .findValuesAsText("parallelism"))
        .contains(String.valueOf(width));
  }

  private Example on(Flink flink) {
    return Example.of(sandbox, NAME)
        .replace("ledger-job:2.2", flink.image())
        .replace("v2_2", flink.version())
        .replace(
            "ledger-job.jar", "test-job.jar\n    entryClass: dev.baton.examples.ledger.LedgerJob");
  }
}
