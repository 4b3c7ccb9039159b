package dev.baton.e2e.features;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Example;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.examples.ledger.audit.Run;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One submitter and one job jar on every supported Flink. */
@Full
class VersionsIT {

  private static final String NAME = "vertex-parallelism";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @ParameterizedTest
  @CsvSource({
    "V1_18, V1_18",
    "V1_19, V1_19",
    "V1_20, V1_20",
    "V2_0, V2_0",
    "V2_1, V2_1",
    "V2_2, V2_2",
    "V2_3, V2_3",
    "V1_20, V2_3"
  })
  void runsAndUpgradesWithAWiderVertex(Flink from, Flink to) {
    DeployedJob job = sandbox.job(NAME);
    on(from).replace("c420:3", "c420:1").apply();
    Run first = job.awaitRunning();

    // A change of the major version draws a warning.
    sandbox.applyYaml(on(to).replace("--label, v1", "--label, v2").text()).require();
    Run second = job.awaitRunAfter(first);

    assertIntact(job).hasRuns("v1", "v2").handsOver(first, second).repeatsNothing();
    job.awaitOneCluster(2);
    assertThat(Cluster.yaml(job.rest("/overview")).path("flink-version").asText())
        .startsWith(to.line());
    assertThat(
            Cluster.yaml(job.rest("/jobs/" + second.jobId()))
                .path("vertices")
                .findValuesAsText("parallelism"))
        .contains("3");
  }

  private Example on(Flink flink) {
    return Example.of(sandbox, NAME)
        .replace("ledger-job:2.2", flink.image())
        .replace("v2_2", flink.version())
        .replace(
            "ledger-job.jar", "test-job.jar\n    entryClass: dev.baton.examples.ledger.LedgerJob");
  }
}
