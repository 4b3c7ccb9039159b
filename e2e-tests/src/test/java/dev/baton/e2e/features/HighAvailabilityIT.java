package dev.baton.e2e.features;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Example;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Node;
import dev.baton.e2e.harness.Pod;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Flink's Kubernetes high availability, with a standby JobManager, on the newest Flink. */
@Full
@Scenario
class HighAvailabilityIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private Example example;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void starts() {
    job = sandbox.job("standby");
    example =
        Example.of(sandbox, "high-availability")
            .replace("ledger-job:2.2", Flink.V2_3.image())
            .replace("v2_2", Flink.V2_3.version())
            .replace(
                "ledger-job.jar",
                "test-job.jar\n    entryClass: dev.baton.examples.ledger.LedgerJob")
            .apply();
    run = job.awaitRunning();

    Await.until(
        "both JobManagers are ready",
        () -> job.pods("jobmanager").stream().filter(Pod::isReady).count() == 2);
  }

  @Test
  @Order(2)
  void killingTheLeaderLosesNothingAndStartsNoSecondJob() {
    long checkpointed = job.awaitCheckpointed(run);
    Pod leader = leader();

    Node.killJvm(leader);
    sandbox.kubectl("delete", "pod", leader.name(), "--wait=false");

    Await.until("another leads", () -> !leaders().contains("@" + leader.ip() + ":"));
    job.awaitCheckpointed(run);
    job.awaitProgress(run);
    assertThat(job.awaitReady("Running").jobId()).isEqualTo(run.jobId());
    assertIntact(job).hasRuns("v1");
    assertThat(job.ledger().repeated())
        .as("records written again")
        .allMatch(number -> number > checkpointed);
    assertThat(Cluster.yaml(job.rest("/jobs/overview")).path("jobs").findValuesAsText("jid"))
        .containsExactly(run.jobId());
    assertThat(sandbox.podHistory().all())
        .filteredOn(pod -> pod.component().equals("submitter"))
        .hasSize(1);
  }

  @Test
  @Order(3)
  void anUpgradeHandsOverAndRemovesTheOldRecords() {
    Run old = run;
    List<String> oldRecords = records();
    String oldCluster = job.status().cluster();

    example = example.replace("--label, v1", "--label, v2").apply();
    run = job.awaitRunAfter(old);

    assertIntact(job).hasRuns("v1", "v2").handsOver(old, run);
    Await.untilAsserted(
        "the old records are gone",
        () -> assertThat(records()).isNotEmpty().doesNotContainAnyElementsOf(oldRecords));
    assertThat(job.pods()).noneMatch(pod -> pod.cluster().equals(oldCluster));
  }

  @Test
  @Order(4)
  void aLastStateUpgradeSweepsTheFirstClustersStorage() {
    long checkpointed = job.awaitCheckpointed(run);
    Path storage = job.state().resolve("ha");
    assertThat(storage).isDirectoryContaining("glob:**-1");

    example
        .replace("--label, v2", "--label, v3")
        .replace("upgradeMode: savepoint", "upgradeMode: last-state")
        .apply();
    run = job.awaitRunAfter(run);

    assertIntact(job).hasRuns("v1", "v2", "v3").resumesAfter(checkpointed, run);
    assertThat(storage).isDirectoryNotContaining("glob:**-1");
    assertThat(storage.resolve("application-result-store")).isDirectoryNotContaining("glob:**-1");
    assertThat(storage.resolve("job-result-store")).isDirectoryNotContaining("glob:**-1");
  }

  @Test
  @Order(5)
  void deletionRemovesTheRecords() {
    job.deleteAndAwaitNothingLeft();

    assertThat(records()).isEmpty();
  }

  private Pod leader() {
    String leaders = leaders();
    return job.pods("jobmanager").stream()
        .filter(pod -> leaders.contains("@" + pod.ip() + ":"))
        .findFirst()
        .orElseThrow();
  }

  /** The addresses that Flink has published. */
  private String leaders() {
    return sandbox.kubectl(
        "get",
        "configmaps",
        "--selector=type=flink-native-kubernetes",
        "-o=jsonpath={.items[*].data}");
  }

  private List<String> records() {
    return sandbox
        .kubectl("get", "configmaps", "--selector=type=flink-native-kubernetes", "-o=name")
        .lines()
        .toList();
  }
}
