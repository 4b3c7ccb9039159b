package dev.baton.e2e.snapshots;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Listed;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Asking for snapshots in every way, going back to one, and deleting them. */
@Full
@Scenario
class RequestsIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;
  private Listed first;

  @Test
  @Order(1)
  void aRequestWaitsForItsJob() {
    manifest = sandbox.manifest("ledger", Flink.V2_2).with("/spec/job/savepointTriggerNonce", 1);
    job = sandbox.job("ledger");
    job.request("first", "savepoint: {formatType: NATIVE, disposeOnDelete: true}");
    job.awaitSnapshot("the cause", each -> each.status("message").contains("does not exist"));

    run = sandbox.apply(manifest).awaitRunning();
    first =
        job.awaitSnapshot("its label", each -> each.label("snapshot.state").equals("COMPLETED"));
    assertThat(local(first).resolve("_metadata")).exists();
    assertThat(Long.parseLong(first.status("sizeBytes"))).isPositive();
    assertThat(first.status("durationMillis")).isNotEmpty();
    assertThat(first.label("job-reference.name")).isEqualTo("ledger");
    assertThat(job.snapshots())
        .as("the nonce that a job is created with asks for nothing")
        .hasSize(1);
  }

  @Test
  @Order(2)
  void noncesAndTheAnnotationMakeOneEach() {
    Instant since = Instant.now();
    sandbox.kubectl("annotate", "batondep/ledger", "flink.baton.dev/savepoint=before the audit");
    Await.until(
        "the annotation's savepoint",
        () -> job.snapshots().stream().filter(Listed::isComplete).count() == 2);
    manifest =
        manifest
            .with("/spec/job/savepointTriggerNonce", 2)
            .with("/spec/job/checkpointTriggerNonce", 1);
    sandbox.apply(manifest);
    Await.until("two more", () -> job.snapshots().stream().filter(Listed::isComplete).count() == 4);

    assertThat(job.snapshots())
        .hasSize(4)
        .allMatch(each -> each.occasion().equals("MANUAL"))
        .filteredOn(each -> each.path().contains(run.jobId() + "/chk-"))
        .hasSize(1);
    assertThat(job.state().resolve("savepoints").toFile().list())
        .filteredOn(name -> name.startsWith("savepoint-"))
        .hasSize(3);
    assertThat(job.awaitProgress(run).repeats())
        .as("records written again since " + since)
        .isZero();
  }

  @Test
  @Order(3)
  void aFailureIsInItsStatus() {
    job.request("nowhere", "savepoint: {path: 'file:///proc/savepoints'}, backoffLimit: 1");
    Listed failed = job.awaitSnapshot("nowhere", "FAILED");
    assertThat(failed.status("failures")).isEqualTo("2");
    assertThat(failed.status("error")).contains("/proc/savepoints");
    assertThat(job.awaitRunning().jobId()).isEqualTo(run.jobId());
  }

  @Test
  @Order(4)
  void goingBackIsCheckedBeforeTheJobIsStopped() {
    Instant since = Instant.now();
    Manifest back = manifest.with("/spec/job/savepointRedeployNonce", 1);
    assertThat(
            sandbox
                .apply(back.with("/spec/job/initialSnapshotName", "nowhere"))
                .awaitStalled("SnapshotUnavailable")
                .message())
        .contains("FAILED", "keeps running");
    job.request(
        "gone",
        "savepoint: {path: 'file:///state/savepoint-000000-000000000000', alreadyExists: true}");
    sandbox
        .apply(back.with("/spec/job/initialSnapshotName", "gone"))
        .await(
            "the check",
            status -> status.reason().equals("StorageUnreachable"),
            "SnapshotUnavailable");
    job.assertUndisturbed(run, since);

    Run old = job.awaitProgress(run);
    manifest = back.with("/spec/job/initialSnapshotName", "first");
    run = sandbox.apply(manifest).awaitRunAfter(old);
    assertThat(job.status().restoredFrom()).isEqualTo(first.path());
    assertThat(run.lowest()).isLessThan(old.highest());
    assertIntact(job).hasRuns("v1", "v1");
  }

  @Test
  @Order(5)
  void aSuspendedJobAnswersWithItsSavepointAndKeepsIt() {
    manifest = manifest.without("/spec/job/initialSnapshotName");
    sandbox.apply(manifest.with("/spec/job/state", "suspended")).awaitReady("Suspended");
    Listed stop =
        job.awaitSnapshot(
            "the stop's savepoint",
            each -> each.occasion().equals("UPGRADE") && !each.status("jobId").isEmpty());
    assertThat(Long.parseLong(stop.status("sizeBytes"))).isPositive();
    job.request("asleep", "savepoint: {disposeOnDelete: true}");
    job.request("no-checkpoint", "checkpoint: {}");
    assertThat(job.awaitSnapshot("asleep", "COMPLETED").path()).isEqualTo(stop.path());
    assertThat(job.awaitSnapshot("no-checkpoint", "ABANDONED").status("error"))
        .contains("suspended");

    sandbox.kubectl("delete", "batonsnp", stop.name());
    sandbox.kubectl("delete", "batonsnp", "asleep", "--wait=false");
    sandbox.kubectl("delete", "batonsnp", "first", "gone", "--timeout=4m");
    assertThat(local(first)).doesNotExist();
    job.awaitSnapshot("the cause", each -> each.status("message").contains("the job needs it"));
    assertThat(local(stop)).exists();

    Run old = run;
    run = sandbox.apply(manifest).awaitRunAfter(old);
    assertIntact(job).handsOver(old, run);
    Await.until("it goes once the job has a checkpoint", () -> !Files.exists(local(stop)));
  }

  @Test
  @Order(6)
  void whatWasAskedForOutlivesTheJob() {
    sandbox
        .apply(manifest.option("kubernetes.operator.job.savepoint-on-deletion", "true"))
        .awaitRunning();
    job.deleteAndAwaitNothingLeft();
    Listed last =
        job.awaitSnapshot(
            "the savepoint on deletion", each -> each.status("jobId").equals(run.jobId()));
    sandbox.kubectl("delete", "batonsnp", "--all", "--timeout=2m");
    assertThat(local(last).resolve("_metadata")).exists();
  }

  private Path local(Listed snapshot) {
    return sandbox.directory("state").resolve(snapshot.path().replaceFirst("^file:/+state/", ""));
  }
}
