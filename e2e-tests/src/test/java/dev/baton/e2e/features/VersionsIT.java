package dev.baton.e2e.features;

import static dev.baton.e2e.harness.Flink.V1_18;
import static dev.baton.e2e.harness.Flink.V1_19;
import static dev.baton.e2e.harness.Flink.V1_20;
import static dev.baton.e2e.harness.Flink.V2_0;
import static dev.baton.e2e.harness.Flink.V2_1;
import static dev.baton.e2e.harness.Flink.V2_2;
import static dev.baton.e2e.harness.Flink.V2_3;
import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Example;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Slow;
import dev.baton.examples.ledger.audit.Run;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * One submitter and one job jar on every supported Flink. Each job is upgraded through several, so
 * that every line checks and restores a savepoint, and is stopped with one.
 */
@Full
@Slow
class VersionsIT {
  private static final String NAME = "vertex-parallelism";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  static List<List<Flink>> paths() {
    return List.of(
        List.of(V1_18, V1_18, V1_19, V1_20, V2_3, V2_3), List.of(V2_0, V2_0, V2_1, V2_2));
  }

  @ParameterizedTest
  @MethodSource("paths")
  void runsAndUpgradesWithAVertexOfAnotherWidth(List<Flink> path) {
    DeployedJob job = sandbox.job(NAME);
    on(path.get(0)).replace("c420:3", "c420:1").apply();
    Run run = job.awaitRunning();
    List<String> labels = new ArrayList<>(List.of("v1"));

    for (Flink flink : path.subList(1, path.size())) {
      Run old = run;
      int width = 4 - labels.size() % 2;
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
  }

  private Example on(Flink flink) {
    return Example.of(sandbox, NAME)
        .replace("ledger-job:2.2", flink.image())
        .replace("v2_2", flink.version())
        .replace(
            "ledger-job.jar", "test-job.jar\n    entryClass: dev.baton.examples.ledger.LedgerJob");
  }
}
