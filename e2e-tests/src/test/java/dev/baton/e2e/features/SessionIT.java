package dev.baton.e2e.features;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Example;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Node;
import dev.baton.e2e.harness.Pod;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.e2e.harness.Slow;
import dev.baton.examples.ledger.audit.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A session cluster with two jobs, through changes to each and the loss of the cluster. */
@Full
@Slow
@Scenario
class SessionIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private Example example;
  private DeployedJob session;
  private DeployedJob orders;
  private DeployedJob refunds;
  private Run ordersRun;
  private Run refundsRun;

  @Test
  @Order(1)
  void startsAsManyTaskManagersAsItsJobsNeed() {
    Example.serveTheJar(sandbox);
    session = sandbox.job("session");
    orders = sandbox.sessionJob("orders");
    refunds = sandbox.sessionJob("refunds");
    example = Example.of(sandbox, "session").apply();

    ordersRun = orders.awaitRunning();
    refundsRun = refunds.awaitRunning();

    session.awaitReady("Running");
    assertThat(session.pods("taskmanager")).hasSize(2);
    assertThat(session.rest("/jobs/overview")).contains(ordersRun.jobId(), refundsRun.jobId());
  }

  @Test
  @Order(2)
  void aJobIsUpgradedOnTheSameCluster() {
    Run old = refundsRun;

    example =
        example
            .replace("v1, --output, /flink-data/refunds", "v2, --output, /flink-data/refunds")
            .apply();
    refundsRun = refunds.awaitRunAfter(old);

    assertIntact(refunds).hasRuns("v1", "v2").handsOver(old, refundsRun).repeatsNothing();
    assertIntact(orders).hasRuns("v1").repeatsNothing();
    assertThat(session.pods()).hasSize(3).extracting(Pod::cluster).containsOnly("1");

    // Its sweeper borrows the session's pod template.
    refunds.request("asked", "savepoint: {disposeOnDelete: true}");
    Path savepoint =
        sandbox
            .directory("test")
            .resolve(
                refunds
                    .awaitSnapshot("asked", "COMPLETED")
                    .path()
                    .replaceFirst("^file:/+flink-data/", ""));
    assertThat(savepoint).exists();
    sandbox.kubectl("delete", "batonsnp", "asked", "--timeout=3m");
    assertThat(savepoint).doesNotExist();
  }

  @Test
  @Order(3)
  void aBadChangeToAJobOrToTheSessionCostsNothing() {
    example
        .replace("8443/ledger-job.jar", "8443/missing.jar")
        .replace(
            "  image: ledger-job:2.2\n  flinkVersion",
            "  image: localhost/no-such-image:1\n  flinkVersion")
        .apply();

    refunds.awaitStalled("ProgramFailed");
    assertThat(session.awaitStalled("ImagePullFailed").message()).contains("keeps running");
    example.apply();

    assertThat(refunds.awaitRunning().jobId()).isEqualTo(refundsRun.jobId());
    assertThat(orders.awaitRunning().jobId()).isEqualTo(ordersRun.jobId());
  }

  @Test
  @Order(4)
  void theSessionsUpgradeCarriesItsJobsOver() {
    Run oldOrders = ordersRun;
    Run oldRefunds = refundsRun;

    example = example.replace("numberOfTaskSlots: \"2\"", "numberOfTaskSlots: \"4\"").apply();
    ordersRun = orders.awaitRunAfter(oldOrders);
    refundsRun = refunds.awaitRunAfter(oldRefunds);

    assertIntact(orders).handsOver(oldOrders, ordersRun).repeatsNothing();
    assertIntact(refunds).handsOver(oldRefunds, refundsRun).repeatsNothing();
    session.awaitReady("Running");
    Await.untilAsserted(
        "one cluster with one TaskManager", () -> assertThat(session.pods()).hasSize(2));
    assertThat(session.rest("/jobs/overview")).contains(ordersRun.jobId(), refundsRun.jobId());
  }

  @Test
  @Order(5)
  void aDeletedJobIsCancelled() {
    refunds.deleteAndAwaitNothingLeft();

    assertThat(
            Cluster.yaml(session.rest("/jobs/" + refundsRun.jobId() + "/status"))
                .path("status")
                .asText())
        .isEqualTo("CANCELED");
  }

  @Test
  @Order(6)
  void aLostJobManagerCostsNoState() {
    long checkpointed = orders.awaitCheckpointed(ordersRun);

    Node.killJvm(session.pods("jobmanager").get(0));
    ordersRun = orders.awaitRunAfter(ordersRun);

    assertIntact(orders).resumesAfter(checkpointed, ordersRun);
  }

  @Test
  @Order(7)
  void aJobOutlivesItsSessionWithItsState() {
    Run old = ordersRun;

    session.deleteAndAwaitNothingLeft();
    orders.await(
        "the cause",
        status ->
            status.reason().equals("SessionUnavailable")
                && status.message().contains("does not exist"));

    new Example(sandbox, example.text().substring(0, example.text().indexOf("\n---\n"))).apply();
    ordersRun = orders.awaitRunAfter(old);
    assertIntact(orders).handsOver(old, ordersRun);
  }

  @Test
  @Order(8)
  void deletingBothAtOnceEnds() {
    sandbox.kubectl("delete", "batondep/session", "batonjob/orders", "--wait=false");

    session.deleteAndAwaitNothingLeft();
    orders.deleteAndAwaitNothingLeft();
  }
}
