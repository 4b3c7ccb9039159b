package dev.baton.e2e.features;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Example;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Operator;
import dev.baton.e2e.harness.Plugin;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.e2e.harness.Slow;
import dev.baton.e2e.harness.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** When an edited SQL script and a rotated Secret reach a job, and when they do not. */
@Full
@Scenario
@Slow
class EditedConfigMapIT {
  private static final String NAME = "sql-config-map";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private Example example;
  private DeployedJob job;
  private CommittedLedger ledger;

  @Test
  @Order(1)
  void aRecoveryKeepsTheScriptAndARestartTakesTheNewOneWhileTheLogIsFollowed(
      @TempDir Path directory) throws IOException {
    job = sandbox.job(NAME);
    ledger = new CommittedLedger(sandbox, NAME);
    example = Example.of(sandbox, NAME).apply();
    ledger.awaitExactlyOnce("v1");
    Status first = job.status();
    Path said = directory.resolve("logs");
    Process logs = Plugin.start(sandbox, said, "logs", NAME, "-f");
    try {
      Await.until("the first log", () -> Files.readString(said).contains(first.jobId()));
      example = example.replace("'v1', 'v1'", "'v2', 'v2'");
      assertThat(Plugin.runWithInput(sandbox, example.asApplied(), "plan", "-f", "-").require())
          .contains(
              "configmap/ledger-v1", "'v2', 'v2'", "Nothing restarts", "keeps its old script");
      example.apply();
      sandbox.kubectl("delete", "pod", job.servingPod("jobmanager").name(), "--wait=false");
      Status recovered = awaitJobAfter(first);
      int committed = committed();
      Await.until("the recovered job commits", () -> committed() > committed + 200);
      ledger.awaitExactlyOnce("v1");

      assertThat(baton("restart", NAME)).contains("Downtime:");

      ledger.awaitExactlyOnce("v1", "v2");
      assertThat(baton("history", NAME))
          .containsSubsequence("previous", "current", "configmap/ledger-v1");
      String restarted = job.status().jobId();
      Await.untilAsserted(
          "the log has followed",
          () ->
              assertThat(Files.readString(said))
                  .containsSubsequence(first.jobId(), recovered.jobId(), restarted));
    } finally {
      logs.destroy();
    }
  }

  @Test
  @Order(2)
  void aWatchedSecretNeedsARightAndIsThenRolledOut() {
    Status before = job.status();
    applySecret("first-password");
    example =
        example
            .replace(
                "\n  job:\n",
                "\n  upgradeOnChange: {configMaps: [ledger-v1], secrets: [database]}\n  job:\n")
            .replace("'v2', 'v2'", "'${password}', '${password}'")
            .replace(
                "\n    sql:\n",
                "\n    sql:\n      variables: [{name: password, secretKeyRef: {name: database, key: password}}]\n")
            .apply();
    assertThat(job.awaitStalled("InvalidSpec").message())
        .contains("rbac.readableSecrets", "keeps running");

    sandbox.kubectl(
        "create",
        "role",
        "database",
        "--verb=get",
        "--resource=secrets",
        "--resource-name=database");
    sandbox.kubectl(
        "create",
        "rolebinding",
        "database",
        "--role=database",
        "--serviceaccount=" + Operator.NAMESPACE + ":" + Operator.NAME);
    Status watching = awaitJobAfter(before, "InvalidSpec");
    ledger.awaitExactlyOnce("v1", "v2", "first-password");
    applySecret("second-password");
    assertThat(baton("status", NAME, "--watch")).contains("Downtime:");
    assertThat(job.status().jobId()).isNotEqualTo(watching.jobId());

    assertThat(job.events("Upgrading"))
        .anyMatch(event -> event.endsWith("changed: secret/database."));
    ledger.awaitExactlyOnce("v1", "v2", "first-password", "second-password");
  }

  @Test
  @Order(3)
  void aMistakeInAWatchedScriptCostsNothing() {
    String running = job.status().jobId();

    Example mistaken = example.replace("FROM numbers;", "FROM no_such_table;");
    assertThat(Plugin.runWithInput(sandbox, mistaken.asApplied(), "plan", "-f", "-").require())
        .contains("no_such_table", "It restarts, because of configmap/ledger-v1.")
        .doesNotContain("keeps its old script");
    assertThat(Plugin.runWithInput(sandbox, mistaken.asApplied(), "check", "-f", "-").out())
        .contains("ProgramFailed", "no_such_table");

    mistaken.apply();

    assertThat(job.awaitStalled("ProgramFailed").message()).contains("keeps running");
    Await.untilAsserted(
        "its log is kept",
        () -> assertThat(Plugin.run(sandbox, "logs", NAME).out()).contains("no_such_table"));
    assertThat(Plugin.run(sandbox, "rollback", NAME).err()).contains("put the earlier data back");

    example.apply();

    assertThat(job.awaitReady("Running", "ProgramFailed").jobId()).isEqualTo(running);
  }

  @Test
  @Order(4)
  void aSessionJobTakesAnEditOfAWatchedScriptThatFillsItsConfigMap() {
    sandbox.sessionJob("long");
    applyLongScript("v1");
    sandbox.apply(sandbox.session("session", Flink.V2_2));
    sandbox.apply(
        Manifest.parse(
            """
            apiVersion: flink.baton.dev/v1beta1
            kind: FlinkSessionJob
            metadata: {name: long}
            spec:
              deploymentName: session
              upgradeOnChange: {configMaps: [long]}
              flinkConfiguration: {execution.checkpointing.dir: 'file:///state/long/checkpoints'}
              job: {upgradeMode: savepoint, sql: {configMapKeyRef: {name: long, key: job.sql}}}
            """));
    CommittedLedger committed = new CommittedLedger(sandbox, "long");
    committed.awaitExactlyOnce("v1");

    applyLongScript("v2");

    committed.awaitExactlyOnce("v1", "v2");
  }

  /** The example's script, after nearly 1 MiB of comments. */
  private void applyLongScript(String label) {
    String script =
        sandbox
            .kubectl("get", "configmap/ledger-v1", "-ojsonpath={.data.ledger\\.sql}")
            .replace("${password}", label)
            .replace("/flink-data/" + NAME, "/test/long");
    String comments =
        IntStream.range(0, 50_000)
            .mapToObj("-- line %09d\n"::formatted)
            .collect(Collectors.joining());
    Manifest configMap =
        Manifest.parse("{apiVersion: v1, kind: ConfigMap, metadata: {name: long}}")
            .with("/data/job.sql", comments + script);
    sandbox.applyYaml(configMap.toString(), "--server-side").require();
  }

  private Status awaitJobAfter(Status earlier, String... tolerated) {
    return job.await(
        "another job",
        status -> status.is("Ready") && !status.jobId().equals(earlier.jobId()),
        tolerated);
  }

  private int committed() {
    return ledger.awaitEachNumberOnce("v1").run("v1").orElseThrow().records();
  }

  private void applySecret(String password) {
    sandbox
        .applyYaml(
            "---\n{apiVersion: v1, kind: Secret, metadata: {name: database}, stringData: {password: %s}}\n"
                .formatted(password))
        .require();
  }

  private String baton(String... arguments) {
    return Plugin.run(sandbox, arguments).require();
  }
}
