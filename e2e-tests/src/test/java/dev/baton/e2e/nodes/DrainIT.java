package dev.baton.e2e.nodes;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static dev.baton.e2e.harness.ThreeNodes.SECOND;
import static dev.baton.e2e.harness.ThreeNodes.THIRD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Operator;
import dev.baton.e2e.harness.Pod;
import dev.baton.e2e.harness.Release;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.e2e.harness.ThreeNodes;
import dev.baton.examples.ledger.audit.Run;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** A job leaves a node by handover before its pods are evicted. Nothing is set for that. */
@Full
@Isolated
@Scenario
class DrainIT {
  @RegisterExtension
  @Order(1)
  final ThreeNodes nodes = new ThreeNodes(Flink.V2_2);

  @RegisterExtension
  @Order(2)
  final Sandbox sandbox = new Sandbox();

  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void theJobManagersNodeIsDrained() {
    job =
        sandbox.apply(
            sandbox.manifest("ledger", Flink.V2_2).withoutUpgradeMode().preferring(SECOND, THIRD));
    run = job.awaitRunning();
    assertThat(job.servingPod("jobmanager").node()).isEqualTo(SECOND);
    Cluster.kubectl("drain", SECOND, "--delete-emptydir-data", "--dry-run=server");
    assertThat(job.servingPod("jobmanager").json().toString()).doesNotContain("EvictionRequested");

    ThreeNodes.drain(SECOND);

    hasMovedOff(SECOND);
    ThreeNodes.uncordon(SECOND);
  }

  @Test
  @Order(2)
  void anAutoscalersTaintIsEnough() {
    assertThat(job.servingPod("taskmanager").node()).isEqualTo(THIRD);
    sandbox.repairAfterwards(
        () -> Cluster.run("kubectl", "taint", "node", THIRD, "karpenter.sh/disrupted-"));

    Cluster.kubectl("taint", "node", THIRD, "karpenter.sh/disrupted:NoSchedule");

    hasMovedOff(THIRD);
    Cluster.kubectl("taint", "node", THIRD, "karpenter.sh/disrupted-");
  }

  @Test
  @Order(3)
  void allNodesAreDrainedInTurn() {
    DeployedJob stateless =
        sandbox.apply(sandbox.manifest("stateless", Flink.V2_2).upgradeMode("stateless"));
    sandbox.apply(sandbox.session("session", Flink.V2_2));
    DeployedJob onSession = sandbox.sessionJob("on-session");
    sandbox.apply(sandbox.manifest("on-session", Flink.V2_2).onSession("session"));
    List<DeployedJob> jobs = List.of(job, stateless, onSession);
    jobs.forEach(DeployedJob::awaitRunning);

    for (String node : ThreeNodes.ALL) {
      ThreeNodes.drain(node);
      ThreeNodes.uncordon(node);
    }

    for (DeployedJob each : jobs) {
      each.awaitRunning();
      assertIntact(each).repeatsNothing();
      assertThat(each.events("JobLost")).isEmpty();
    }
    assertThat(stateless.ledger().runs()).hasSizeBetween(2, 4);
    assertThat(onSession.ledger().runs()).hasSizeBetween(2, 4);
    Stream.of(onSession, sandbox.job("session"), stateless)
        .forEach(DeployedJob::deleteAndAwaitNothingLeft);
    run = job.awaitRunning();
  }

  @Test
  @Order(4)
  void theEvictionIsTheSignalWhereNodesMayNotBeRead() {
    Release.borrowedFor(sandbox).upgrade("--set", "watchNamespaces={" + sandbox.namespace() + "}");
    Operator.start();
    assertThat(Operator.log()).contains("may not watch nodes");
    String node = job.servingPod("taskmanager").node();

    Cluster.kubectl(
        "drain", node, "--delete-emptydir-data", "--pod-selector", job.selector(), "--timeout=4m");

    hasMovedOff(node);
    ThreeNodes.uncordon(node);
  }

  @Test
  @Order(5)
  void aJobWithNowhereToGoIsEvictedAndSaysWhy() {
    sandbox.apply(
        sandbox
            .manifest("ledger", Flink.V2_2)
            .withoutUpgradeMode()
            .preferring(SECOND, THIRD)
            .with("/spec/upgrade/waitForRoom", "10 s"));
    job.awaitRunning();
    job.awaitOneCluster(1);
    long checkpointed = job.awaitCheckpointed(run);
    String node = job.servingPod("jobmanager").node();
    ThreeNodes.ALL.forEach(each -> Cluster.kubectl("cordon", each));

    Cluster.kubectl(
        "drain", node, "--delete-emptydir-data", "--pod-selector", job.selector(), "--timeout=4m");

    assertThat(job.awaitEvent("EvictionAllowed")).contains(node, "cannot be scheduled");
    ThreeNodes.ALL.forEach(ThreeNodes::uncordon);
    run = job.awaitRunAfter(run, "Unschedulable");
    assertIntact(job).resumesAfter(checkpointed, run);
  }

  @Test
  @Order(6)
  void aDrainEndsWhileTheOperatorIsDown() {
    job.awaitOneCluster(1);
    Pod jobManager = job.servingPod("jobmanager");
    sandbox.repairAfterwards(Operator::start);
    Operator.scale(0);

    Cluster.kubectl(
        "drain",
        jobManager.node(),
        "--delete-emptydir-data",
        "--pod-selector",
        job.selector(),
        "--timeout=2m");

    assertThat(job.pods()).extracting(Pod::uid).doesNotContain(jobManager.uid());
    ThreeNodes.uncordon(jobManager.node());
  }

  private void hasMovedOff(String node) {
    Run moved = job.awaitRunAfter(run);
    assertIntact(job).handsOver(run, moved).repeatsNothing();
    job.awaitOneCluster(1);
    assertThat(job.pods()).extracting(Pod::node).doesNotContain(node);
    assertThat(job.status().json().has("drain")).isFalse();
    run = moved;
  }
}
