package dev.baton.e2e.features;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import dev.baton.testjob.Fault;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One job that has to stay on a session's cluster must not keep the others down. */
@Full
@Scenario
class SessionRecreationIT {
  private static final List<String> DIRECTORIES =
      List.of("execution.checkpointing.dir", "execution.checkpointing.savepoint-dir");

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private Manifest cluster;
  private DeployedJob session;
  private DeployedJob orders;
  private DeployedJob report;
  private Run run;

  @Test
  @Order(1)
  void aJobThatCannotStopCallsItOff() {
    cluster =
        sandbox
            .session("session", Flink.V2_2)
            .withoutOption(DIRECTORIES.get(0))
            .withoutOption(DIRECTORIES.get(1))
            .with("/spec/upgrade/strategy", "Recreate");
    session = sandbox.apply(cluster);
    orders = sandbox.sessionJob("orders");
    sandbox.apply(withDirectories("orders"));
    DeployedJob inMemory = sandbox.sessionJob("in-memory");
    sandbox.apply(
        sandbox.manifest("in-memory", Flink.V2_2).withoutUpgradeMode().onSession("session"));
    Run old = orders.awaitRunning();
    inMemory.awaitRunning();

    sandbox.apply(cluster.with("/spec/restartNonce", 1));

    run = orders.awaitRunAfter(old);
    assertIntact(orders).handsOver(old, run).repeatsNothing();
    assertThat(session.awaitStalled("JobsNotMoved").message())
        .contains("in-memory cannot stop", "keeps running");
    assertIntact(inMemory).hasRuns("v1");
    inMemory.deleteAndAwaitNothingLeft();
  }

  @Test
  @Order(2)
  void newDataDoesNotStartABatchJobOver() {
    applySettings("first");
    report = sandbox.sessionJob("report");
    report.switchboard("v1").switchOn(Fault.BACKPRESSURE);
    sandbox
        .apply(
            withDirectories("report")
                .withoutUpgradeMode()
                .option("execution.runtime-mode", "BATCH")
                .argument("records", "50")
                .with("/spec/upgradeOnChange/configMaps", List.of("settings")))
        .awaitStruck("v1", Fault.BACKPRESSURE);
    String asked = specRevision();

    applySettings("second");

    Await.until("the operator has read the new data", () -> !specRevision().equals(asked));
    assertThat(report.status().json().has("candidate")).isFalse();
  }

  @Test
  @Order(3)
  void theOtherJobsRunUntilABatchJobHasFinished() {
    sandbox.apply(cluster.with("/spec/restartNonce", 2));
    session.await(
        "the wait for the batch job",
        status -> status.message().contains("batch jobs have finished"),
        "JobsNotMoved");
    orders.awaitProgress(run);
    assertThat(orders.awaitRunning().jobId()).isEqualTo(run.jobId());

    report.switchboard("v1").switchOff(Fault.BACKPRESSURE);

    report.awaitReady("Finished");
    Run moved = orders.awaitRunAfter(run);
    assertIntact(orders).handsOver(run, moved).repeatsNothing();
    session.awaitReady("Running");
    assertThat(report.ledger().runs()).singleElement().extracting(Run::records).isEqualTo(50);
  }

  private Manifest withDirectories(String name) {
    Manifest whole = sandbox.manifest(name, Flink.V2_2);
    Manifest job = whole.onSession("session");
    for (String key : DIRECTORIES) {
      job = job.option(key, whole.json().at("/spec/flinkConfiguration/" + key).asText());
    }
    return job;
  }

  private String specRevision() {
    return report.status().json().path("specRevision").asText();
  }

  private void applySettings(String value) {
    sandbox
        .applyYaml(
            "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {value: %s}}\n"
                .formatted(value))
        .require();
  }
}
