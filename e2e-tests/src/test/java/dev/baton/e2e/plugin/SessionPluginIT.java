package dev.baton.e2e.plugin;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Plugin;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.e2e.harness.Status;
import dev.baton.e2e.install.ArgoHealth;
import dev.baton.examples.ledger.audit.Run;
import dev.baton.testjob.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every command for a live job, on a session job. Meanwhile the checkpoints of its neighbour fail.
 */
@Full
@Scenario
class SessionPluginIT {
  @RegisterExtension static final Sandbox sandbox = new Sandbox();

  private Manifest session;
  private Manifest manifest;
  private DeployedJob orders;
  private DeployedJob refunds;
  private Run run;
  private Run refundsRun;
  private Status stalled;

  @Test
  @Order(1)
  void statusOfASessionAndOfItsJob() {
    orders = sandbox.sessionJob("orders");
    refunds = sandbox.sessionJob("refunds");
    session = sandbox.session("session", Flink.V2_2).shortSnapshotTimeout();
    manifest = sessionJob("orders");
    Stream.of(session, manifest, sessionJob("refunds")).forEach(sandbox::apply);
    run = orders.awaitRunning();
    refundsRun = refunds.awaitRunning();
    refunds.switchboard("v1").switchOn(Fault.HOLD_SNAPSHOTS);

    assertThat(baton("status", "session"))
        .containsPattern("Slots: +2 of \\d+ in use")
        .contains("flinksessionjob/orders", "flinksessionjob/refunds");
    Await.untilAsserted(
        "Flink has measured the job",
        () -> {
          JsonNode status = Cluster.yaml(baton("status", "orders", "-o", "json"));
          assertThat(status.path("recordsPerSecond").asDouble()).as(status.toString()).isPositive();
          assertThat(status.path("parallelism").asInt()).isEqualTo(1);
          assertThat(status.path("restarts").asText()).isEqualTo("0");
          assertThat(status.path("checkpointAgeSeconds").isNumber()).isTrue();
        });
    for (String kind : List.of("batondep", "batonjob")) {
      assertThat(sandbox.kubectl("get", kind).lines().toList())
          .satisfies(lines -> assertThat(lines.get(0)).endsWith(" AGE"))
          .satisfies(lines -> assertThat(lines.get(1)).matches(".* \\d+[ms](\\d+s)?"));
    }
  }

  @Test
  @Order(2)
  void validatePlanAndCheck() {
    assertThat(withFile(session.option("taskmanager.numberOfTaskSlots", "4"), "plan"))
        .contains("move to the new cluster: flinksessionjob/orders, flinksessionjob/refunds");
    assertThat(withFile(manifest.label("v2"), "plan"))
        .contains("It restarts, because of spec.job.args.");
    assertThat(
            Plugin.runWithInput(sandbox, manifest.parallelism(-1).toString(), "validate", "-f", "-")
                .out())
        .contains("spec.job.parallelism");
    assertThat(withFile(manifest.label("v2"), "check")).contains("CheckPassed", "fits the state");
    assertThat(
            Plugin.runWithInput(
                    sandbox,
                    manifest.argument("mistake", "open").toString(),
                    "check",
                    "--open-operators",
                    "-f",
                    "-")
                .out())
        .contains("OpenFailed", "the test job throws in open()");
  }

  @Test
  @Order(3)
  void logsUiAndSavepoint(@TempDir Path directory) throws IOException {
    assertThat(baton("logs", "orders"))
        .containsPattern("Completed checkpoint \\d+ for job " + run.jobId())
        .doesNotContainPattern("Completed checkpoint \\d+ for job " + refundsRun.jobId());
    assertThat(baton("logs", "orders", "-c", "taskmanager"))
        .contains("[" + run.jobId() + "]", "to RUNNING")
        .doesNotContain("[" + refundsRun.jobId() + "]");

    Path said = directory.resolve("ui");
    Process ui = Plugin.start(sandbox, said, "ui", "orders", "--port", "0");
    try {
      String address =
          Await.present("the UI's address", () -> Files.readString(said).lines().findFirst())
              .split(" ", -1)[0];
      assertThat(Cluster.run("curl", "-fsS", "--noproxy", "*", address + "/jobs").require())
          .contains(run.jobId());
    } finally {
      ui.destroy();
    }

    String savepoint = baton("savepoint", "orders").strip();
    assertThat(
            sandbox
                .directory("state")
                .resolve(savepoint.replaceFirst("^file:/+state/", ""))
                .resolve("_metadata"))
        .exists();
  }

  @Test
  @Order(4)
  void aJobWhoseCheckpointsKeepFailingLooksUnhealthyEverywhere() {
    stalled = refunds.awaitStalled("CheckpointsFailing");

    assertThat(stalled.message()).contains("expired");
    assertThat(ArgoHealth.of(stalled.resource())).startsWith("Degraded|CheckpointsFailing");
    assertThat(sandbox.kubectl("get", "batonjob", "refunds"))
        .containsPattern("false +CheckpointsFailing");
    assertThat(baton("status").lines().toList().get(1))
        .containsPattern("^flinksessionjob/refunds +Stalled +CheckpointsFailing");
    assertThat(baton("status", "-A"))
        .containsPattern(sandbox.namespace() + " +flinksessionjob/refunds +Stalled");
    assertThat(baton("status", "refunds"))
        .containsPattern("Failed checkpoints: +\\d+, including the last: .*expired");
  }

  @Test
  @Order(5)
  void promoteRollBackRestartAndSuspendWhileTheLogIsFollowed(@TempDir Path directory)
      throws IOException, InterruptedException {
    Path said = directory.resolve("logs");
    Process logs = Plugin.start(sandbox, said, "logs", "orders", "-f");
    try {
      sandbox
          .apply(manifest.label("v2").with("/spec/job/promotion", "Manual"))
          .awaitReason("AwaitingPromotion");
      baton("promote", "orders");
      Run promoted = orders.awaitRunAfter(run);
      assertThat(baton("history", "orders"))
          .containsSubsequence("previous", "current", "spec.job.args");
      baton("rollback", "orders");
      run = orders.awaitRunAfter(promoted);
      baton("restart", "orders");
      run = orders.awaitRunAfter(run);
      assertThat(baton("suspend", "orders")).contains("Savepoint: file:");

      assertThat(logs.waitFor(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS))
          .as("logs -f has ended")
          .isTrue();
      assertThat(Files.readString(said))
          .contains(promoted.jobId(), run.jobId())
          .doesNotContainPattern("checkpoint \\d+ .*for job " + refundsRun.jobId());
    } finally {
      logs.destroy();
    }
    assertThat(baton("status", "orders"))
        .contains("Ready (Suspended)")
        .containsPattern("Savepoint: +file:");
    assertThat(baton("logs", "orders")).contains(run.jobId());
  }

  @Test
  @Order(6)
  void resumeAndTheNeighboursNextCheckpoint() {
    assertThat(refunds.status().json().path("conditions"))
        .as("after further failures")
        .isEqualTo(stalled.json().path("conditions"));
    refunds.switchboard("v1").switchOff(Fault.HOLD_SNAPSHOTS);

    baton("resume", "orders");

    orders.awaitRunAfter(run);
    assertIntact(orders).hasRuns("v1", "v2", "v1", "v1", "v1").repeatsNothing();
    assertThat(refunds.awaitRunning("CheckpointsFailing").jobId()).isEqualTo(refundsRun.jobId());
  }

  @Test
  @Order(7)
  void aFailedMainShowsItsLogAndARollbackCanTakeTheEarlierState() {
    Run before = orders.awaitRunning();
    sandbox
        .apply(manifest.with("/spec/job/entryClass", "no.such.Main"))
        .awaitStalled("ProgramFailed");
    Await.untilAsserted(
        "its log is kept", () -> assertThat(baton("logs", "orders")).contains("no.such.Main"));
    assertThat(baton("logs", "orders", "-c", "submitter")).contains("no.such.Main");
    sandbox.apply(manifest.label("v3"));
    Run next = orders.awaitRunAfter(before, "ProgramFailed");

    baton("rollback", "orders", "--with-state");

    Run back = orders.awaitRunAfter(next);
    assertThat(back.label()).isEqualTo("v1");
    assertThat(back.lowest()).as("the first record of each").isEqualTo(next.lowest());
  }

  private static Manifest sessionJob(String name) {
    return Manifest.parse(
            """
            apiVersion: flink.baton.dev/v1beta1
            kind: FlinkSessionJob
            spec: {deploymentName: session}
            """)
        .with("/metadata/name", name)
        .with("/spec/job", sandbox.manifest(name, Flink.V2_2).json().at("/spec/job"))
        .option("execution.checkpointing.dir", "file:///state/" + name + "/checkpoints");
  }

  private static String withFile(Manifest file, String command) {
    return Plugin.runWithInput(sandbox, file.toString(), command, "-f", "-").require();
  }

  private static String baton(String... arguments) {
    return Plugin.run(sandbox, arguments).require();
  }
}
