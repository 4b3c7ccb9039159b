package dev.baton.e2e.state;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.Core;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.PortForward;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A job whose manifest makes no choice keeps its state, its secrets, and strangers out. */
@Core
@Scenario
class NothingSetIT {
  private static final String SECRET = "open-sesame-4711";

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void theNetworkCanReadAllButASecret() {
    sandbox.kubectl("create", "secret", "generic", "shop", "--from-literal=greeting=" + SECRET);
    manifest =
        sandbox
            .manifest("ledger", Flink.V2_2)
            .withoutUpgradeMode()
            .optionFrom("shop.greeting", "shop", "greeting");
    job = sandbox.apply(manifest);
    run = job.awaitRunning();

    assertThat(job.rest("/")).contains("<html");
    assertThat(job.rest("/jobs/overview")).contains(run.jobId());
    String ofJob = "/jobs/" + run.jobId();
    String ofTaskManager =
        "/taskmanagers/"
            + Cluster.yaml(job.rest("/taskmanagers")).at("/taskmanagers/0/id").asText();
    assertThat(
            List.of(
                "/jobmanager/config",
                "/jobmanager/environment",
                "/jobmanager/log",
                ofJob,
                ofJob + "/config",
                ofJob + "/jobmanager/config",
                ofJob + "/jobmanager/environment",
                ofTaskManager,
                ofTaskManager + "/log"))
        .filteredOn(path -> job.rest(path, "--no-fail").contains(SECRET))
        .as("answers with the Secret's value")
        .isEmpty();
  }

  @Test
  @Order(2)
  void anUpgradeKeepsItsState() {
    Run old = run;
    manifest = manifest.label("v2");
    run = sandbox.apply(manifest).awaitRunAfter(old);

    assertIntact(job).handsOver(old, run).repeatsNothing();
  }

  @Test
  @Order(3)
  void deletingAndApplyingAgainKeepsItsState() {
    long written = job.written(run);
    job.deleteAndAwaitNothingLeft();
    run = sandbox.apply(manifest).awaitRunAfter(run);

    assertIntact(job).resumesAfter(written, run);
  }

  @Test
  @Order(4)
  void aForwardedPortCanChangeIt() {
    String savepoints = "/jobs/" + run.jobId() + "/savepoints";
    try (PortForward forward = job.portForward()) {
      String request = Cluster.yaml(forward.rest(savepoints, "-d{}")).path("request-id").asText();

      Await.until(
          "the savepoint",
          () ->
              Cluster.yaml(forward.rest(savepoints + "/" + request))
                  .path("operation")
                  .has("location"));
    }
  }

  @Test
  @Order(5)
  void theNetworkCannot() {
    Instant since = Instant.now();
    String ofJob = "/jobs/" + run.jobId();

    assertThat(
            List.of(
                job.restStatus("POST", "/jobs", "-d{}"),
                job.restStatus("POST", ofJob + "/stop", "-d{}"),
                job.restStatus("PATCH", ofJob + "?mode=cancel"),
                job.restStatus("GET", ofJob + "/yarn-cancel")))
        .as("the answers to submit, stop, cancel and yarn-cancel")
        .containsOnly(403);

    assertThat(job.rest(ofJob + "/status")).contains("RUNNING");
    job.assertUndisturbed(run, since);
  }
}
