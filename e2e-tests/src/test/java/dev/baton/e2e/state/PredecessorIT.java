package dev.baton.e2e.state;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Resources that follow one another under one name. */
@Full
@Scenario
class PredecessorIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;
  private JsonNode backup;

  @Test
  @Order(1)
  void anInitialSavepointThatIsNewToTheHistoryIsHonoured() {
    // So seldom that only a deletion's own checkpoint can hold the last records.
    manifest =
        sandbox.manifest("ledger", Flink.V2_2).option("execution.checkpointing.interval", "1 d");
    job = sandbox.apply(manifest);
    run = job.awaitRunning();
    String savepoint = job.takeSavepoint("initial").path();
    long later = job.awaitProgress(job.awaitProgress(run)).highest();
    job.deleteAndAwaitNothingLeft();

    manifest = manifest.with("/spec/job/initialSavepointPath", savepoint);
    run = sandbox.apply(manifest).awaitRunAfter(run);
    backup = job.status().resource();

    assertThat(job.status().restoredFrom()).isEqualTo(savepoint);
    assertThat(run.lowest()).isBetween(2L, later);
  }

  @Test
  @Order(2)
  void theOneThatItBeganWithRewindsNothing() {
    long written = deleteIt();
    run = sandbox.apply(manifest).awaitRunAfter(run);

    assertIntact(job).resumesAfter(written, run);
  }

  @Test
  @Order(3)
  void aStatusFromABackupIsNotBelieved() {
    job.awaitProgress(run);
    long written = deleteIt();

    // As a backup tool does it: first the resource, then its status.
    sandbox.apply(manifest.with("/spec/job/resumeFromStorage", true));
    sandbox.kubectl(
        "patch",
        "batondep/ledger",
        "--subresource=status",
        "--type=json",
        "--patch=[{\"op\":\"add\",\"path\":\"/status\",\"value\":" + backup.path("status") + "}]");
    run = Await.present("a fourth run", () -> job.ledger().runs().stream().skip(3).findFirst());

    assertIntact(job).resumesAfter(written, run);
    assertThat(job.awaitRunning().jobId()).isEqualTo(run.jobId());
  }

  @Test
  @Order(4)
  void oneThatMayStillRunElsewhereStallsUntilAPersonSaysOtherwise() throws IOException {
    long written = deleteIt();
    makeItLookLikeItRunsElsewhere();
    manifest = manifest.without("/spec/job/initialSavepointPath");
    int runs = job.ledger().runs().size();

    assertThat(sandbox.apply(manifest).awaitRefused("PredecessorMayRun").message())
        .contains("resumeFromStorage");
    assertThat(job.ledger().runs()).hasSize(runs);

    run = sandbox.apply(manifest.with("/spec/job/resumeFromStorage", true)).awaitRunAfter(run);
    assertIntact(job).resumesAfter(written, run);
  }

  @Test
  @Order(5)
  void resumeFromStorageFalseStartsEmpty() {
    deleteIt();
    run = sandbox.apply(manifest.with("/spec/job/resumeFromStorage", false)).awaitRunAfter(run);

    assertIntact(job).startsEmpty(run);
  }

  /** Returns a number that was written before the deletion. */
  private long deleteIt() {
    long written = job.written(run);
    job.deleteAndAwaitNothingLeft();
    return written;
  }

  /** Storage as a job leaves it that another Kubernetes cluster has released and not ended. */
  private void makeItLookLikeItRunsElsewhere() throws IOException {
    Path checkpoints = job.state().resolve("checkpoints");
    Files.deleteIfExists(checkpoints.resolve("baton-archive").resolve(run.jobId()));
    Path release = checkpoints.resolve(run.jobId()).resolve("baton-release.json");
    ObjectNode record = (ObjectNode) Cluster.yaml(Files.readString(release));
    record.putArray("kubernetes").add("another-cluster");
    Files.writeString(release, record.toString());
  }
}
