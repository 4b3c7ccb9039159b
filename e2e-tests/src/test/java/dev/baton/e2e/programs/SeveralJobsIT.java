package dev.baton.e2e.programs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.e2e.harness.Status;
import dev.baton.examples.ledger.audit.Run;
import java.time.Instant;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A main() that executes a small job before its real one. */
@Full
@Scenario
class SeveralJobsIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private Manifest manifest;
  private DeployedJob job;

  @Test
  @Order(1)
  void aLookUpDoesNotReplaceTheRunningJob() {
    manifest = sandbox.manifest("ledger", Flink.V2_2).upgradeMode("stateless");
    job = sandbox.apply(manifest);
    Run run = job.awaitRunning();
    Instant since = Instant.now();

    sandbox.apply(manifest.argument("before", "collect"));
    assertThat(job.awaitRefused("MultipleJobs").message()).contains("executeAndCollect()");
    sandbox.apply(manifest.argument("before", "job"));
    job.await(
        "another refusal", status -> status.message().contains("ends by itself"), "MultipleJobs");

    job.assertUndisturbed(run, since);
  }

  @Test
  @Order(2)
  void withNoJobToReplaceItRunsAndTheRestIsNamed() {
    sandbox.apply(manifest.with("/spec/job/state", "suspended")).awaitReady("Suspended");

    Status stalled =
        sandbox.apply(manifest.argument("before", "collect")).awaitRefused("MultipleJobs");

    assertThat(stalled.message()).contains("second job");
  }
}
