package dev.baton.e2e.features;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Example;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Pod;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.examples.ledger.audit.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Programs that are no jar in the image, or that go on after their job. */
@Full
class ProgramsIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void aJarOverHttpsIsFetchedBesideTheRunningJob() {
    Example.serveTheJar(sandbox);
    DeployedJob job = sandbox.job("remote-jar");
    Example example = Example.of(sandbox, "remote-jar").apply();
    Run first = job.awaitRunning();

    example.replace("8443/ledger-job.jar", "8443/missing.jar").apply();
    assertThat(job.awaitStalled("ProgramFailed").message())
        .contains("missing.jar", "404", "keeps running");

    example.replace("--label, v1", "--label, v2").apply();
    Run second = job.awaitRunAfter(first);

    assertIntact(job).hasRuns("v1", "v2").handsOver(first, second).repeatsNothing();
  }

  @Test
  void aBatchProgramGoesOnAfterItsJobAndItsJobManagerStays() {
    DeployedJob job = finish("batch");

    Await.untilAsserted(
        "only the JobManager is left",
        () -> assertThat(job.pods()).extracting(Pod::component).containsExactly("jobmanager"));
    assertThat(job.rest("/jobs/overview")).contains("FINISHED");

    Example.of(sandbox, "batch").replace("DeleteTaskManager", "DeleteCluster").apply();
    Await.until("no pod is left", () -> job.pods().isEmpty());
    assertThat(job.awaitReady("Finished").json().at("/jobStatus/state").asText())
        .isEqualTo("FINISHED");
  }

  @Test
  void aClassOnTheClassPathMayWaitForItsJobAsBeamDoes() {
    DeployedJob job = finish("attached");

    Await.until("no pod is left", () -> job.pods().isEmpty());
  }

  private DeployedJob finish(String example) {
    DeployedJob job = sandbox.job(example);
    Example.of(sandbox, example).apply();
    job.awaitReady("Finished");
    assertThat(sandbox.directory("test").resolve(example + "/balance.txt"))
        .hasContent("5000050000");
    return job;
  }
}
