package dev.baton.e2e.badversions;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Outcome;
import dev.baton.e2e.harness.Plugin;
import dev.baton.e2e.harness.Pod;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Versions that would fail on restore are found while the old job runs. Nothing is set for that.
 */
@Full
@Scenario
class RefusedVersionIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;

  /** A class that is on the class path only of a version that names this directory. */
  private String classPathWithBasket() throws IOException {
    Path directory = sandbox.directory("test/classes");
    Path source =
        Files.writeString(
            directory.resolve("Basket.java"), "public class Basket { public long total; }");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();
    return "file:///test/classes/";
  }

  @Test
  @Order(1)
  void aChangedKeyType() throws IOException {
    manifest =
        sandbox
            .manifest("ledger", Flink.V2_2)
            .option("pipeline.classpaths", classPathWithBasket())
            .argument("state-class", "Basket");
    job = sandbox.apply(manifest);
    run = job.awaitRunning();

    isRefused(
        manifest.argument("mistake", "key-type"),
        "StateIncompatible",
        "'totals'",
        "type Int",
        "keyed by String");
  }

  @Test
  @Order(2)
  void aDeletedStateClass() {
    isRefused(
        manifest.withoutOption("pipeline.classpaths").argument("state-class", ""),
        "StateIncompatible",
        "'saboteur'",
        "'extra'",
        "class Basket");
  }

  @Test
  @Order(3)
  void taskManagersThatSeeOtherStorage() {
    Manifest elsewhere =
        manifest
            .withYaml(
                "/spec/taskManager/podTemplate",
                "spec: {volumes: [{name: state, hostPath: {path: %s, type: Directory}}]}"
                    .formatted(sandbox.hostPath("elsewhere")))
            .option("kubernetes.operator.pod-template.merge-arrays-by-name", "true");

    isRefused(elsewhere, "StorageUnreachable", "TaskManager cannot read", "baton-attempt.json");
  }

  @Test
  @Order(4)
  void checkSaysSoBeforeAnythingIsApplied() throws IOException {
    sandbox.apply(manifest).awaitRunning();
    job.awaitOneCluster(1);
    Instant since = Instant.now();
    List<String> stored = stateDirectories();

    Outcome bad =
        Plugin.runWithInput(
            sandbox, manifest.argument("mistake", "key-type").toString(), "check", "-f", "-");
    Outcome good =
        Plugin.runWithInput(sandbox, manifest.label("v2").toString(), "check", "-f", "-");

    assertThat(bad.exitCode()).isEqualTo(1);
    assertThat(bad.out()).contains("StateIncompatible", "keyed by String");
    assertThat(good.require()).contains("CheckPassed", run.jobId() + "/chk-");
    job.assertUndisturbed(run, since);
    assertThat(stateDirectories()).isEqualTo(stored);
    assertThat(sandbox.podHistory().all())
        .filteredOn(pod -> pod.name().startsWith("baton-check-"))
        .extracting(Pod::component)
        .containsExactly("submitter", "submitter");
    awaitEndOfChecks();
  }

  @Test
  @Order(5)
  void checkOpensTheOperatorsOnRequest() throws IOException {
    Instant since = Instant.now();
    List<String> stored = stateDirectories();

    Outcome retyped = checkOpening(manifest.argument("mistake", "state-type"));
    Outcome throwing = checkOpening(manifest.argument("mistake", "open"));
    Outcome good = checkOpening(manifest.label("v2"));

    assertThat(retyped.exitCode()).isEqualTo(1);
    assertThat(retyped.out())
        .contains("OpenFailed", "'totals'", "its state 'total'", "StateMigrationException");
    assertThat(throwing.exitCode()).isEqualTo(1);
    assertThat(throwing.out())
        .contains("OpenFailed", "'saboteur'", "the test job throws in open()");
    assertThat(good.require())
        .contains("CheckPassed", "2 stateful operators have opened", "as sources or sinks");
    job.assertUndisturbed(run, since);
    assertThat(stateDirectories()).isEqualTo(stored);
    awaitEndOfChecks();
  }

  @Test
  @Order(6)
  void aManualPromotionWaitsWarmUntilItIsGiven() {
    Instant since = Instant.now();
    sandbox.apply(
        manifest
            .label("v2")
            .with("/spec/job/promotion", "Manual")
            .with("/spec/job/watchPeriod", "1 s"));
    job.awaitReason("AwaitingPromotion");
    job.assertUndisturbed(run, since);
    int pods = sandbox.podHistory().all().size();

    assertThat(Plugin.run(sandbox, "promote", "ledger").require()).contains("Downtime:");

    assertIntact(job).handsOver(run, job.awaitRunAfter(run)).hasRuns("v1", "v2").repeatsNothing();
    assertThat(sandbox.podHistory().all()).hasSize(pods);
  }

  @Test
  @Order(7)
  void theWatchEndsOnceFlinksMetricsShowRecords() {
    assertThat(job.status().json().path("history").findValuesAsText("snapshot")).isNotEmpty();

    job.await("the end of the watch", status -> !status.json().has("watch"));
  }

  @Test
  @Order(8)
  void aRenamedStateIsNamedInStatus() {
    sandbox.apply(manifest.label("v3").argument("mistake", "state-name"));

    assertThat(job.awaitReady("Running").message())
        .contains("'totals'", "no longer names its state 'total'");
  }

  private Outcome checkOpening(Manifest version) {
    return Plugin.runWithInput(sandbox, version.toString(), "check", "--open-operators", "-f", "-");
  }

  private void awaitEndOfChecks() {
    Await.until(
        "the checks are gone",
        () ->
            !sandbox
                .kubectl("get", "batondep,pods,services", "-o", "name")
                .contains("baton-check-"));
  }

  private List<String> stateDirectories() throws IOException {
    try (Stream<Path> directories = Files.list(job.state().resolve("checkpoints"))) {
      return directories.map(Path::toString).sorted().toList();
    }
  }

  private void isRefused(Manifest bad, String reason, String... words) {
    Instant since = Instant.now();
    assertThat(sandbox.apply(bad.label("bad")).awaitRefused(reason).message()).contains(words);
    job.assertUndisturbed(run, since);
  }
}
