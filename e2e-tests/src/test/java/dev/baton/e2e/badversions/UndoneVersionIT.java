package dev.baton.e2e.badversions;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Plugin;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Versions that pass the check and then fail, with Flink's and Baton's default settings. */
@Full
@Scenario
@Slow
class UndoneVersionIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private Manifest bad;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void starts() {
    manifest = sandbox.manifest("ledger", Flink.V1_20);
    job = sandbox.apply(manifest);
    run = job.awaitRunning();
  }

  @ParameterizedTest
  @Order(2)
  @CsvSource({
    "state-type, StateMigrationException",
    "open, throws in open()",
    "path, NoSuchFileException",
    "records, throws on every record"
  })
  void isUndoneByTheStandbyOnTheOldCluster(String mistake, String cause) {
    Pod jobManager = job.servingPod("jobmanager");
    bad = manifest.label(mistake).argument("mistake", mistake);
    // Otherwise a checkpoint that comes before the first record could prove it.
    job.switchboard(mistake).switchOn(Fault.HOLD_SNAPSHOTS);

    Status status = sandbox.apply(bad).awaitStalled("RolledBack");

    Run old = run;
    run = job.awaitOutputOf(status.jobId());
    assertThat(status.message()).contains(cause);
    assertThat(job.servingPod("jobmanager").uid()).isEqualTo(jobManager.uid());
    assertThat(job.events("NoStandby")).isEmpty();
    assertIntact(job).handsOver(old, run).repeatsNothing();
    job.awaitOneCluster(1);
  }

  @Test
  @Order(3)
  void anEditThatLeavesTheVersionAloneDoesNotDeployItAgain() {
    int pods = sandbox.podHistory().all().size();
    Manifest edited = bad.with("/spec/job/savepointTriggerNonce", 1);
    assertThat(Plugin.runWithInput(sandbox, edited.toString(), "plan", "-f", "-").require())
        .contains("Nothing restarts", "rolled back");

    sandbox.apply(edited);

    job.awaitSnapshot(
        "the savepoint",
        each -> each.state().equals("COMPLETED") && each.path().contains("savepoints/savepoint-"));
    assertThat(job.awaitStalled("RolledBack").json().has("candidate")).isFalse();
    assertThat(sandbox.podHistory().all())
        .filteredOn(pod -> !pod.component().equals("sweeper"))
        .hasSizeLessThanOrEqualTo(pods);
  }

  @Test
  @Order(4)
  void aVersionThatBeginsToFailGivesItsNewestStateToTheOldCode() {
    Run late = sandbox.apply(manifest.label("late")).awaitRunAfter(run);
    long checkpointed = job.awaitCheckpointed(late);

    job.switchboard("late").switchOn(Fault.CRASH);

    Status status = job.awaitStalled("RolledBack");
    run = job.awaitOutputOf(status.jobId());
    assertThat(run.label()).isEqualTo("v1");
    assertThat(status.message()).contains("newest state", "crashes on request");
    assertIntact(job).resumesAfter(checkpointed, run);
    // The downtime began with the first failure, which lies at least 20 s before the decision.
    assertThat(
            Cluster.yaml(Plugin.run(sandbox, "status", "ledger", "-o", "json").require())
                .path("downtimeMillis")
                .asLong())
        .isGreaterThan(20_000);
  }

  @Test
  @Order(5)
  void historyMarksThemAndRollbackSkipsThem() {
    Run good = sandbox.apply(manifest.label("v2")).awaitRunAfter(run);
    JsonNode history =
        Cluster.yaml(Plugin.run(sandbox, "history", "ledger", "-o", "json").require())
            .path("items");
    assertThat(history.findValuesAsText("failure"))
        .containsExactly("RolledBack", "RolledBack", "RolledBack", "RolledBack", "RolledBack");
    String snapshot = history.at("/5/snapshot").asText();

    assertThat(Plugin.run(sandbox, "rollback", "ledger", "--with-state", "--dry-run").require())
        .contains("spec.job.args[1]", snapshot);
    assertThat(job.awaitRunning().jobId()).isEqualTo(good.jobId());

    Plugin.run(sandbox, "rollback", "ledger", "--with-state").require();

    Run back = job.awaitRunAfter(good);
    assertThat(back.label()).isEqualTo("v1");
    assertIntact(job).handsOver(run, back);
    run = back;
  }

  @Test
  @Order(6)
  void aFailureThatLooksLikeAnOutageIsUndoneByHandWithoutTheWait() {
    job.awaitReady("Running");
    sandbox.apply(manifest.label("port").argument("mistake", "port")).awaitReason("JobRestarting");
    assertThat(Plugin.run(sandbox, "status", "ledger").require())
        .contains("ConnectException", "to undo the change: kubectl baton rollback");

    Plugin.run(sandbox, "rollback", "ledger").require();

    Run back = job.awaitRunAfter(run);
    assertThat(back.label()).isEqualTo("v1");
    assertIntact(job).handsOver(run, back);
  }
}
