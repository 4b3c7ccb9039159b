package dev.baton.e2e.badversions;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Node;
import dev.baton.e2e.harness.Pod;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.e2e.harness.Slow;
import dev.baton.e2e.harness.Status;
import dev.baton.examples.ledger.audit.Run;
import dev.baton.testjob.Fault;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Processes that hang or are evicted around the stop, with default settings. */
@Full
@Scenario
@Slow
class TroubledHandoverIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void aNewSubmitterHangsDuringTheStop() {
    manifest = sandbox.manifest("ledger", Flink.V2_2);
    job = sandbox.apply(manifest);
    run = job.awaitRunning();

    theOldVersionComesBackUntilTheRetry("submitter", "v2");
  }

  @Test
  @Order(2)
  void aNewJobManagerHangsDuringTheStop() {
    theOldVersionComesBackUntilTheRetry("jobmanager", "v3");
  }

  @Test
  @Order(3)
  void anEvictionBeforeTheStopCostsNeitherTheSavepointNorTheWayBack() {
    job.awaitOneCluster(1);
    Manifest bad =
        manifest.label("bad").argument("mistake", "open").with("/spec/job/promotion", "Manual");
    sandbox.apply(bad).awaitReason("AwaitingPromotion");
    long checkpointed = job.awaitCheckpointed(run);

    sandbox.kubectl("delete", "pod", job.servingPod("taskmanager").name(), "--wait=false");
    Await.until(
        "Flink has noticed",
        () -> !job.rest("/jobs/" + run.jobId() + "/exceptions").contains("\"entries\":[]"));
    sandbox.apply(bad.with("/spec/job/promotion", "Automatic"));

    Status status = job.awaitStalled("RolledBack");
    assertThat(status.restoredFrom()).contains("/savepoint-");
    run = job.awaitOutputOf(status.jobId());
    // The stop may come while the old job still writes again what the eviction cost.
    assertIntact(job).resumesAfter(checkpointed, run);
  }

  @Test
  @Order(4)
  void aRevertOfTheSpecReturnsToTheWarmCluster() {
    job.awaitOneCluster(1);
    Pod jobManager = job.servingPod("jobmanager");
    job.switchboard("stuck").switchOn(Fault.HOLD_SNAPSHOTS);
    Manifest lastGood = manifest.label(run.label());
    Run stuck = sandbox.apply(manifest.label("stuck")).awaitOutputLabelled("stuck");
    assertThat(job.awaitReason("Proving").message())
        .containsPattern("comes back unless this one completes a checkpoint by \\d{4}-");
    int pods = sandbox.podHistory().all().size();

    Run back = sandbox.apply(lastGood).awaitRunAfter(stuck);

    assertThat(job.servingPod("jobmanager").uid()).isEqualTo(jobManager.uid());
    assertThat(sandbox.podHistory().all())
        .filteredOn(pod -> !pod.component().equals("sweeper"))
        .hasSizeLessThanOrEqualTo(pods);
    assertIntact(job).handsOver(run, back);
  }

  private void theOldVersionComesBackUntilTheRetry(String component, String label) {
    job.awaitOneCluster(1);
    Run old = run;
    String oldCluster = job.status().cluster();
    job.switchboard(old.label()).switchOn(Fault.HOLD_SAVEPOINTS);
    sandbox.apply(manifest.label(label)).awaitStruck(old.label(), Fault.HOLD_SAVEPOINTS);

    Node.freezeJvm(
        job.pods(component).stream()
            .filter(pod -> !pod.cluster().equals(oldCluster))
            .findFirst()
            .orElseThrow());
    job.switchboard(old.label()).switchOff(Fault.HOLD_SAVEPOINTS);

    Status back =
        job.await(
            "the old version",
            status -> !status.jobId().equals(old.jobId()) && status.cluster().equals(oldCluster));
    Run again = job.awaitOutputOf(back.jobId());
    assertThat(again.label()).isEqualTo(old.label());
    run = job.awaitRunAfter(again);
    assertThat(run.label()).isEqualTo(label);
    assertIntact(job).handsOver(old, again).handsOver(again, run).repeatsNothing();
  }
}
