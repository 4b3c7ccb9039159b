package dev.baton.e2e.failures;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Operator;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import dev.baton.testjob.Fault;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** Every pod, the submitter's too, has a sidecar that never exits and ignores SIGTERM. */
@Full
@Isolated
@Scenario
class StuckSidecarIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void starts() {
    manifest =
        sandbox
            .manifest("ledger", Flink.V2_2)
            .with("/spec/podTemplate/spec/terminationGracePeriodSeconds", 5)
            .append(
                "/spec/podTemplate/spec/containers",
                "{name: sidecar, image: 'flink:2.2', command: [sleep, infinity]}");
    job = sandbox.apply(manifest);
    run = job.awaitRunning();

    job.awaitOneCluster(1);
    assertThat(sandbox.podHistory().all())
        .hasSize(3)
        .allSatisfy(
            pod ->
                assertThat(pod.json().path("spec").findValuesAsText("name")).contains("sidecar"));
  }

  @Test
  @Order(2)
  void aRedeployStartsOneSubmitterAndCleansItUp() {
    Run old = run;
    run = sandbox.apply(manifest.label("v2")).awaitRunAfter(old);
    job.awaitOneCluster(1);

    assertIntact(job).hasRuns("v1", "v2").handsOver(old, run);
    assertThat(sandbox.podHistory().all())
        .filteredOn(pod -> pod.component().equals("submitter"))
        .as("the submitters of two versions, and the standby")
        .hasSize(3);
  }

  @Test
  @Order(3)
  void flinkIsNeverAskedAboutAJobThatHasNoId() {
    assertThat(
            sandbox.kubectl(
                "logs", job.servingPod("jobmanager").name(), "-c", "flink-main-container"))
        .contains(run.jobId())
        .doesNotContain("Cannot resolve path parameter");
    assertThat(Operator.log()).doesNotContain("/jobs//", "/jobs/null");
  }

  @Test
  @Order(4)
  void theReconcileRateStaysLowWhileAnUpgradeWaits() {
    job.switchboard("v3").switchOn(Fault.HOLD_MAIN);
    sandbox.apply(manifest.label("v3")).awaitStruck("v3", Fault.HOLD_MAIN);
    Instant since = Instant.now();
    long before = Operator.reconciles();

    Await.throughout(
        Duration.ofSeconds(15),
        "the upgrade waits",
        () -> assertThat(job.status().is("Reconciling")).isTrue());

    // A hot loop makes hundreds of passes a second.
    assertThat(Operator.reconciles() - before)
        .isLessThan(5 * Duration.between(since, Instant.now()).toSeconds());
  }

  @Test
  @Order(5)
  void aRequestToStopIsHonouredInTheMiddleOfTheUpgrade() {
    sandbox
        .apply(manifest.label("v3").with("/spec/job/state", "suspended"))
        .awaitReady("Suspended");

    Await.until("no pod is left", () -> job.pods().isEmpty());
    assertIntact(job).hasRuns("v1", "v2").repeatsNothing();
  }
}
