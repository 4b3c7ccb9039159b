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
import dev.baton.e2e.harness.Outcome;
import dev.baton.e2e.harness.Plugin;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Every command for a live job, on one job. */
@Full
@Scenario
class PluginIT {
  @RegisterExtension static final Sandbox sandbox = new Sandbox();

  private Manifest manifest;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void planThenStatusOfAFirstStart() {
    manifest = sandbox.manifest("ledger", Flink.V2_2);
    assertThat(plan(manifest).path("effect").asText()).isEqualTo("start");
    job = sandbox.apply(manifest);
    run = job.awaitRunning();

    JsonNode status = Cluster.yaml(baton("status", "ledger", "-o", "json"));

    assertThat(status.path("jobId").asText()).isEqualTo(run.jobId());
    assertThat(status.path("checkpointAgeSeconds").isNumber()).as(status.toString()).isTrue();
    assertThat(
            Cluster.yaml(baton("status", "flinkdeployment/ledger", "-o", "yaml"))
                .path("state")
                .asText())
        .isEqualTo("Ready");
    assertThat(baton("status", "ledger"))
        .contains("Ready (Running)")
        .containsPattern("Checkpoint: +\\d+s old")
        .doesNotContain("\033");
  }

  @Test
  @Order(2)
  void followsKubectlsConventions() {
    assertThat(Plugin.run(sandbox, "status", "absent"))
        .extracting(Outcome::exitCode, Outcome::out)
        .containsExactly(1, "");
    assertThat(Plugin.run(sandbox, "status", "ledger", "--context", "other").err())
        .contains("no context other");
    assertThat(baton("status", "ledger", "--context", "lab")).contains("Ready");
    assertThat(Cluster.run(Plugin.path(), "kubectl", "__complete", "baton", "sav").out())
        .startsWith("savepoint\n");
    assertThat(
            Cluster.run(
                    Plugin.path(),
                    "kubectl",
                    "__complete",
                    "baton",
                    "status",
                    "-n",
                    sandbox.namespace(),
                    "")
                .out())
        .startsWith("ledger\n");
    String onTerminal = "kubectl baton status ledger -n " + sandbox.namespace();
    assertThat(
            Cluster.run(
                    "-u",
                    "NO_COLOR",
                    Plugin.path(),
                    "TERM=xterm",
                    "script",
                    "-qec",
                    onTerminal,
                    "/dev/null")
                .require())
        .contains("\033[32mReady");
  }

  @Test
  @Order(3)
  void planTellsWhatAChangeWouldDo() {
    assertThat(plan(manifest).path("changes")).isEmpty();
    assertThat(plan(manifest.upgradeMode("last-state")).path("effect").asText())
        .isEqualTo("nothing");
    assertThat(plan(manifest.label("v2").upgradeMode("stateless")).path("state").asText())
        .contains("dropped");
    assertThat(
            Plugin.runWithInput(sandbox, manifest.label("v2").toString(), "plan", "-f", "-")
                .require())
        .contains(
            "~ spec.job.args[1]", "It restarts, because of spec.job.args.", "State: a savepoint");
    String invalid = manifest.with("/spec/taskManager/resource/memory", "1m").toString();
    for (String command : List.of("plan", "validate")) {
      Outcome refused = Plugin.runWithInput(sandbox, invalid, command, "-f", "-");
      assertThat(refused.exitCode()).isEqualTo(1);
      String finding =
          refused
              .out()
              .lines()
              .filter(line -> line.contains("error: "))
              .findFirst()
              .orElseThrow()
              .replace("  error: ", "");
      assertThat(sandbox.applyYaml(invalid).err()).as("the webhook's answer").contains(finding);
    }
    assertThat(job.status().resource().at("/metadata/generation").asInt()).isEqualTo(1);
  }

  @Test
  @Order(4)
  void watchShowsAnUpgradeWhichTheEventsTellOnceAndTheUiFollows(@TempDir Path directory)
      throws IOException {
    Path said = directory.resolve("ui");
    Process ui = Plugin.start(sandbox, said, "ui", "ledger", "--port", "0");
    try {
      String address =
          Await.present("the UI's address", () -> Files.readString(said).lines().findFirst())
              .split(" ", -1)[0];
      assertThat(Cluster.run("curl", "-fsS", "--noproxy", "*", address + "/jobs").require())
          .contains(run.jobId());
      sandbox.apply(manifest.label("v2"));

      String watched = baton("status", "ledger", "--watch");

      run = job.awaitRunAfter(run);
      assertThat(watched)
          .containsSubsequence("Preparing", "Stopping", "Releasing", "Running")
          .containsPattern("Downtime: \\d+\\.\\d\\d s\n$");
      Await.until(
          "the UI shows the new job",
          () ->
              Cluster.run("curl", "-fsS", "-m5", "--noproxy", "*", address + "/jobs")
                  .out()
                  .contains(run.jobId()));
    } finally {
      ui.destroy();
    }
    Await.until("both jobs are proven", () -> job.events("Proven").size() == 2);
    assertThat(
            Stream.of("Upgrading", "Stopping", "Stopped", "Released")
                .map(reason -> job.events(reason).size()))
        .containsExactly(1, 1, 1, 2);
  }

  @Test
  @Order(5)
  void aFailedMainIsExplainedAndUndoneWithoutARestart() {
    sandbox.apply(manifest.label("v3").argument("throw", "no such topic"));
    assertThat(Plugin.run(sandbox, "status", "ledger", "-w").err())
        .contains("stalled with ProgramFailed");
    assertThat(baton("status", "ledger"))
        .containsSubsequence("Stalled", "Cause:", "no such topic", "Next:", "logs -c submitter");
    Await.until("the submitter is gone", () -> job.pods("submitter").isEmpty());
    assertThat(baton("logs", "ledger"))
        .contains("IllegalStateException: no such topic", "at dev.baton.testjob.TestJob.main");

    baton("rollback", "ledger");

    assertThat(job.awaitRunning().jobId()).isEqualTo(run.jobId());
  }

  @Test
  @Order(6)
  void rollbackReturnsToTheVersionThatRanBefore() {
    JsonNode history = Cluster.yaml(baton("history", "ledger", "-o", "json")).path("items");
    assertThat(history.findValuesAsText("running")).containsExactly("false", "false", "true");
    assertThat(baton("history", "ledger"))
        .containsSubsequence("REVISION", "previous", "failed: ProgramFailed", "current");
    assertThat(Plugin.run(sandbox, "rollback", "ledger", "--to-revision", "none").err())
        .contains("no revision none");

    assertThat(baton("rollback", "ledger"))
        .contains(history.at("/0/revision").asText(), "Downtime:");

    run = job.awaitRunAfter(run);
    assertThat(run.label()).isEqualTo("v1");
  }

  @Test
  @Order(7)
  void savepointAndLogs() {
    String path = baton("savepoint", "ledger").strip();

    assertThat(
            sandbox
                .directory("state")
                .resolve(path.replaceFirst("^file:/+state/", ""))
                .resolve("_metadata"))
        .exists();
    assertThat(baton("logs", "ledger")).contains(run.jobId());
    job.awaitOneCluster(1);
    assertThat(baton("logs", "ledger", "-c", "taskmanager", "--tail", "3").lines()).hasSize(3);
  }

  @Test
  @Order(8)
  void restartSuspendAndResumeLoseNothing() {
    baton("restart", "ledger");
    run = job.awaitRunAfter(run);
    assertThat(baton("suspend", "ledger")).contains("Savepoint: file:");
    assertThat(job.pods()).isEmpty();
    assertThat(plan(manifest).path("effect").asText())
        .as("apply would leave it suspended")
        .isEqualTo("nothing");
    baton("resume", "ledger", "--wait=false");
    job.awaitRunAfter(run);

    assertIntact(job).hasRuns("v1", "v2", "v1", "v1", "v1").repeatsNothing();
  }

  private static JsonNode plan(Manifest manifest) {
    return Cluster.yaml(
            Plugin.runWithInput(sandbox, manifest.toString(), "plan", "-f", "-", "-o", "json")
                .require())
        .at("/items/0");
  }

  private static String baton(String... arguments) {
    return Plugin.run(sandbox, arguments).require();
  }
}
