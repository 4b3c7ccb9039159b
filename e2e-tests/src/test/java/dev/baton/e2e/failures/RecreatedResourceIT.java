package dev.baton.e2e.failures;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Operator;
import dev.baton.e2e.harness.Pod;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** A resource is deleted and re-created at once, under a GitOps tool and broken RBAC. */
@Full
@Isolated
@Scenario
class RecreatedResourceIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;
  private final AtomicInteger syncs = new AtomicInteger();
  private Future<?> gitOps;

  @Test
  @Order(1)
  void metadataNeverRestartsAJob() {
    manifest = sandbox.manifest("ledger", Flink.V2_2);
    job = sandbox.job("ledger");
    ScheduledExecutorService executor = Executors.newSingleThreadScheduledExecutor();
    sandbox.repairAfterwards(executor::shutdown);
    gitOps = executor.scheduleWithFixedDelay(this::sync, 0, 1, TimeUnit.SECONDS);
    run = job.awaitRunning();
    job.awaitOneCluster(1);

    Instant since = Instant.now();
    awaitSyncs(5);

    job.assertUndisturbed(run, since);
    assertThat(sandbox.podHistory().all())
        .as("a JobManager, a TaskManager and a submitter")
        .hasSize(3);
  }

  @Test
  @Order(2)
  void theSuccessorNeverRunsBesideItsPredecessor() {
    sandbox.kubectl("delete", "batondep", "ledger", "--wait=false");
    run = job.awaitRunAfter(run);

    assertSucceeded("v1", "v1");
  }

  @Test
  @Order(3)
  void nothingIsCreatedThatStatusDoesNotRecord() {
    JsonNode rules =
        Cluster.get("/apis/rbac.authorization.k8s.io/v1/clusterroles/" + Operator.NAME)
            .path("rules");
    sandbox.repairAfterwards(() -> grant(rules));
    ArrayNode withoutStatus = JsonNodeFactory.instance.arrayNode();
    rules
        .valueStream()
        .filter(rule -> !rule.toString().contains("flinkdeployments/status"))
        .forEach(withoutStatus::add);
    grant(withoutStatus);
    Await.until("status is forbidden", () -> !mayWriteStatus());
    List<String> before = job.children();
    long passes = Operator.reconciles();

    sandbox.kubectl("delete", "batondep", "ledger", "--wait=false");
    DeployedJob newcomer = sandbox.apply(sandbox.manifest("newcomer", Flink.V2_2));
    Await.throughout(
        Duration.ofSeconds(15),
        "nothing is created",
        () -> {
          assertThat(job.children()).isSubsetOf(before);
          assertThat(newcomer.children()).isEmpty();
        });
    assertThat(Operator.reconciles()).as("the operator tried").isGreaterThan(passes);

    sandbox.kubectl("delete", "batondep", "newcomer", "--wait=false");
    grant(rules);
    run = job.awaitRunAfter(run);
    assertSucceeded("v1", "v1", "v1");
  }

  @Test
  @Order(4)
  void leftoversAreNeitherAdoptedNorRunBeside() {
    gitOps.cancel(false);
    String predecessor = job.servingPod("jobmanager").owner();
    sandbox.repairAfterwards(Operator::start);
    Operator.scale(0);
    sandbox.kubectl(
        "patch",
        "batondep",
        "ledger",
        "--type=merge",
        "-p",
        "{\"metadata\":{\"finalizers\":null}}");
    sandbox.kubectl("delete", "batondep", "ledger", "--cascade=orphan");
    sandbox.apply(manifest);
    Operator.start();
    run = job.awaitRunAfter(run);

    assertSucceeded("v1", "v1", "v1", "v1");
    String leftovers = "--selector=flink.baton.dev/uid=" + predecessor;
    assertThat(sandbox.kubectl("get", "all,configmaps", leftovers, "--output=name")).isEmpty();
  }

  /** What a GitOps tool does: applies the manifest again and again, with marks of its own. */
  private void sync() {
    String mark = "sync-" + syncs.get();
    Manifest marked =
        manifest
            .with("/metadata/annotations", Map.of("gitops.example/sync", mark))
            .with("/metadata/labels", Map.of("gitops.example/sync", mark));
    if (sandbox.tryApply(marked).succeeded()) {
      syncs.incrementAndGet();
    }
  }

  private void awaitSyncs(int count) {
    int before = syncs.get();
    Await.until("the manifest is applied again", () -> syncs.get() >= before + count);
  }

  /** A new resource has pods of its own, and goes on from its predecessor's state. */
  private void assertSucceeded(String... runs) {
    job.awaitOneCluster(1);
    assertIntact(job).hasRuns(runs).resumesAfter(1, run);
    assertThat(job.pods())
        .extracting(Pod::owner)
        .containsOnly(job.status().resource().at("/metadata/uid").asText());
    assertThat(sandbox.podHistory().mostAtOnce(Pod::owner)).as("sets of pods at once").isEqualTo(1);
  }

  private static void grant(JsonNode rules) {
    Cluster.kubectl(
        "patch", "clusterrole", Operator.NAME, "--type=merge", "-p", "{\"rules\":" + rules + "}");
  }

  private boolean mayWriteStatus() {
    return Cluster.run(
            "kubectl",
            "auth",
            "can-i",
            "update",
            "flinkdeployments.flink.baton.dev",
            "--subresource=status",
            "--namespace=" + sandbox.namespace(),
            "--as=system:serviceaccount:" + Operator.NAMESPACE + ":" + Operator.NAME)
        .succeeded();
  }
}
