package dev.baton.e2e.lifecycle;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.e2e.harness.Slow;
import dev.baton.examples.ledger.audit.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Upgrades in a namespace whose quota has room for one cluster and a submitter. */
@Full
@Slow
@Scenario
class StrategyIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;
  private static final Duration WAIT_FOR_ROOM = Duration.ofSeconds(10);

  @Test
  @Order(1)
  void startsUnderAQuota() {
    sandbox.kubectl("create", "quota", "room", "--hard=requests.memory=3584Mi");
    Await.until(
        "the quota is in force",
        () ->
            Cluster.get("/api/v1/namespaces/" + sandbox.namespace() + "/resourcequotas/room")
                .path("status")
                .has("used"));
    manifest =
        sandbox
            .manifest("ledger", Flink.V2_2)
            .with("/spec/upgrade/waitForRoom", WAIT_FOR_ROOM.toSeconds() + "s");
    job = sandbox.apply(manifest);
    run = job.awaitRunning();
    job.awaitOneCluster(1);
  }

  @Test
  @Order(2)
  void handoverNeverStopsTheJobToMakeRoom() {
    neverStopsTheJob(manifest.label("v2").with("/spec/upgrade/strategy", "Handover"), "quota");
  }

  @Test
  @Order(3)
  void autoRecreatesWhenOnlyTheOldPodsAreInTheWay() {
    handsOverTo(manifest.label("v2"));

    assertThat(job.events("Recreating")).isNotEmpty();
  }

  @Test
  @Order(4)
  void autoDoesNotRecreateForATypoThatNoQuotaCouldHold() {
    neverStopsTheJob(manifest.with("/spec/taskManager/resource/memory", "400Gi"), "quota");
  }

  @Test
  @Order(5)
  void recreateStillChecksTheStateBeforeItStops() {
    Instant since = Instant.now();
    Manifest renamed = manifest.label("bad").argument("totals-uid", "sums");

    sandbox
        .apply(renamed.with("/spec/upgrade/strategy", "Recreate"))
        .await(
            "the check fails",
            status -> status.reason().equals("StateIncompatible"),
            "PodsRefused");

    job.assertUndisturbed(run, since);
  }

  @Test
  @Order(6)
  void recreateNeedsNoRoomForASecondCluster() {
    handsOverTo(manifest.label("v3").with("/spec/upgrade/strategy", "Recreate"));
  }

  @Test
  @Order(7)
  void autoDoesNotRecreateForATypoThatNoNodeCouldHold() {
    sandbox.kubectl("delete", "quota", "room");

    neverStopsTheJob(manifest.with("/spec/taskManager/resource/memory", "400Gi"), "memory");
  }

  @Test
  @Order(8)
  void autoDoesNotRecreateForAWrongNodeSelector() {
    neverStopsTheJob(
        manifest.with("/spec/podTemplate/spec/nodeSelector", Map.of("disk", "sdd")), "selector");
    assertIntact(job).hasRuns("v1", "v2", "v3");
  }

  private void handsOverTo(Manifest changed) {
    Run old = run;
    manifest = changed.without("/spec/upgrade/strategy");
    run = sandbox.apply(changed).awaitRunAfter(old, "PodsRefused");

    assertIntact(job).handsOver(old, run).repeatsNothing();
    job.awaitOneCluster(1);
  }

  private void neverStopsTheJob(Manifest changed, String cause) {
    Instant since = Instant.now();
    sandbox
        .apply(changed)
        .await(
            "a condition that names the " + cause,
            status -> !status.is("Ready") && status.message().contains(cause),
            "PodsRefused",
            "Unschedulable");

    // Long enough for a submitter to pass its check, and then for the wait to run out.
    Await.throughout(
        WAIT_FOR_ROOM.plusSeconds(25), "the job keeps running", () -> job.awaitProgress(run));
    job.assertUndisturbed(run, since);
    assertThat(job.status().is("Ready")).isFalse();
  }
}
