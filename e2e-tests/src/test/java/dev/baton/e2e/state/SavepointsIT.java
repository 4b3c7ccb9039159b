package dev.baton.e2e.state;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Listed;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The savepoints of a job without a checkpoint interval: they count, and they stay. */
@Full
@Scenario
class SavepointsIT {
  private static final String SCHEDULE = "kubernetes.operator.periodic.savepoint.interval";

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;
  private Listed requested;

  @Test
  @Order(1)
  void aStatefulJobTakesCheckpointsAllTheSame() {
    manifest =
        sandbox.manifest("ledger", Flink.V2_2).withoutOption("execution.checkpointing.interval");
    job = sandbox.apply(manifest);
    run = job.awaitRunning();

    String config = job.rest("/jobs/" + run.jobId() + "/checkpoints/config", "--no-fail");
    assertThat(Cluster.yaml(config).path("interval").asLong())
        .as("the interval in " + config)
        .isEqualTo(Duration.ofMinutes(5).toMillis());
  }

  @Test
  @Order(2)
  void aRequestedOneIsTheNewestState() {
    long written = job.awaitProgress(run).highest();
    requested = job.takeSavepoint("requested");

    assertAnEvictionKeeps(written);
  }

  @Test
  @Order(3)
  void aPeriodicOneIsTheNewestState() {
    long written = job.awaitProgress(run).highest();
    sandbox.apply(manifest.option(SCHEDULE, "*/2 * * * * ?"));
    Await.until("two periodic savepoints", () -> periodic().size() >= 2);
    sandbox.apply(manifest).awaitReady("Running");

    assertAnEvictionKeeps(written);
  }

  @Test
  @Order(4)
  void anEarlierRedeployNonceRewindsNothing() {
    Manifest earlier = goingBack(1, requested);
    run = sandbox.apply(earlier).awaitRunAfter(run);
    run = sandbox.apply(goingBack(2, job.takeSavepoint("later"))).awaitRunAfter(run);

    manifest = earlier;
    Run now = sandbox.apply(manifest).awaitRunning();

    Run before = run;
    run = now;
    assertThat(now.jobId()).as(now + " after " + before).isEqualTo(before.jobId());
  }

  @Test
  @Order(5)
  void ageAloneDeletesNoneEvenUnderACount() {
    List<Listed> old = periodic();
    String lastYear = Instant.now().minus(Duration.ofDays(365)).toString();
    for (Listed snapshot : old) {
      sandbox.kubectl(
          "patch",
          "batonsnp/" + snapshot.name(),
          "--subresource=status",
          "--type=merge",
          "--patch={\"status\":{\"resultTimestamp\":\"" + lastYear + "\"}}");
    }

    for (Manifest spec :
        List.of(
            manifest, manifest.option("kubernetes.operator.savepoint.history.max.count", "100"))) {
      sandbox.apply(spec).awaitReady("Running");
      Await.throughout(
          Duration.ofSeconds(3),
          "they stay",
          () ->
              assertThat(periodic())
                  .filteredOn(each -> !each.resource().path("metadata").has("deletionTimestamp"))
                  .extracting(Listed::name)
                  .containsAll(old.stream().map(Listed::name).toList()));
    }
    assertThat(old)
        .allSatisfy(each -> assertThat(sandbox.local(each).resolve("_metadata")).exists());
  }

  @Test
  @Order(6)
  void deletingARequestKeepsItsData() {
    Listed snapshot = job.takeSavepoint("tidied-away");
    // Until a checkpoint is newer, the job itself would need it.
    job.request("newer", "checkpoint: {}");
    job.awaitSnapshot("newer", "COMPLETED");

    sandbox.kubectl("delete", "batonsnp", snapshot.name(), "--timeout=3m");

    assertThat(sandbox.local(snapshot).resolve("_metadata")).exists();
  }

  private void assertAnEvictionKeeps(long written) {
    sandbox.kubectl("delete", "pod", job.servingPod("jobmanager").name(), "--wait=false");
    run = job.awaitRunAfter(run);
    assertIntact(job).resumesAfter(written, run);
  }

  private Manifest goingBack(int nonce, Listed snapshot) {
    return manifest
        .with("/spec/job/savepointRedeployNonce", nonce)
        .with("/spec/job/initialSavepointPath", snapshot.path());
  }

  private List<Listed> periodic() {
    return job.snapshots().stream()
        .filter(each -> each.occasion().equals("PERIODIC") && each.isComplete())
        .toList();
  }
}
