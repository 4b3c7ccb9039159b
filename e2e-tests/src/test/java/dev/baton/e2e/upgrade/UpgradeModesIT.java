package dev.baton.e2e.upgrade;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.Core;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One job on Flink 2.2, from its first start through every upgrade mode to its deletion. */
@Core
@Scenario
class UpgradeModesIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void startsAndKubectlCanWaitForIt() {
    manifest = sandbox.manifest("ledger", Flink.V2_2);
    job = sandbox.apply(manifest);
    run = job.awaitRunning();

    sandbox.kubectl("wait", "--for=condition=Ready", "batondep/ledger", "--timeout=10s");
    assertIntact(job).hasRuns("v1").startsEmpty(run);
  }

  @Test
  @Order(2)
  void flinksUiAnswersOnTheRestService() {
    assertThat(job.rest("/")).contains("Apache Flink Web Dashboard");
    assertThat(Cluster.yaml(job.rest("/overview")).path("flink-version").asText())
        .startsWith("2.2");
    assertThat(Cluster.yaml(job.rest("/jobs/" + run.jobId())).path("name").asText())
        .isEqualTo("ledger");
  }

  @Test
  @Order(3)
  void aSavepointUpgradeLosesAndRepeatsNothing() {
    Run old = upgradeTo(manifest.label("v2"));

    assertIntact(job).hasRuns("v1", "v2").handsOver(old, run).repeatsNothing();
    assertThat(job.awaitEvent("Upgrading")).contains("job.args");
  }

  @Test
  @Order(4)
  void onlyTheNewClusterRemainsAndServesTheUi() {
    job.awaitOneCluster(1);

    assertThat(job.rest("/jobs/overview")).contains(run.jobId());
  }

  @Test
  @Order(5)
  void aChangeOfParallelismKeepsState() {
    Run old = upgradeTo(manifest.label("v3").parallelism(3));

    assertIntact(job).handsOver(old, run).repeatsNothing();
    assertThat(
            Cluster.yaml(job.rest("/jobs/" + run.jobId()))
                .path("vertices")
                .findValuesAsText("parallelism"))
        .contains("3");
    job.awaitOneCluster(2);
  }

  @Test
  @Order(6)
  void aLastStateUpgradeLosesNothingWithoutHighAvailability() {
    long checkpointed = job.awaitCheckpointed(run);
    upgradeTo(manifest.label("v4").parallelism(1).upgradeMode("last-state"));

    assertIntact(job).hasRuns("v1", "v2", "v3", "v4").resumesAfter(checkpointed, run);
    assertThat(job.status().restoredFrom()).contains("/chk-");
  }

  @Test
  @Order(7)
  void aDeletedJobManagerCostsNoState() {
    long checkpointed = job.awaitCheckpointed(run);
    sandbox.kubectl("delete", "pod", job.servingPod("jobmanager").name(), "--wait=false");
    run = job.awaitRunAfter(run);

    assertIntact(job).resumesAfter(checkpointed, run);
  }

  @Test
  @Order(8)
  void aStatelessUpgradeStartsEmpty() {
    upgradeTo(manifest.label("v5").upgradeMode("stateless"));

    assertIntact(job).hasRuns("v1", "v2", "v3", "v4", "v4", "v5").startsEmpty(run);
  }

  @Test
  @Order(9)
  void deletionLeavesNothingBehind() {
    assertThat(job.children()).isNotEmpty();

    job.deleteAndAwaitNothingLeft();
  }

  /** Returns the run that was replaced. */
  private Run upgradeTo(Manifest changed) {
    Run old = run;
    manifest = changed;
    run = sandbox.apply(manifest).awaitRunAfter(old);
    return old;
  }
}
