package dev.baton.e2e.upgrade;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Core;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.e2e.harness.Status;
import dev.baton.examples.ledger.audit.Run;
import java.time.Instant;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A version that cannot run never stops the one that does, and the next good spec cures it. */
@Core
@Scenario
class BadChangeIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void starts() {
    manifest = sandbox.manifest("ledger", Flink.V1_20);
    job = sandbox.apply(manifest);
    run = job.awaitRunning();
  }

  @Test
  @Order(2)
  void anImageThatCannotBePulled() {
    doesNoHarm(manifest.missingImage(), "ImagePullFailed", "no-such-image");
    isCuredBy("v2");
  }

  @Test
  @Order(3)
  void aMainThatThrows() {
    doesNoHarm(
        manifest.argument("throw", "no licence for $USER"),
        "ProgramFailed",
        "no licence for $USER");
    isCuredBy("v3");
  }

  @Test
  @Order(4)
  void aRenamedOperatorUid() {
    doesNoHarm(
        manifest.argument("totals-uid", "sums"), "StateIncompatible", "allowNonRestoredState");
    isCuredBy("v4");
  }

  @Test
  @Order(5)
  void goingBackToTheRunningSpecRestartsNothing() {
    Instant since = Instant.now();
    sandbox.apply(manifest.missingImage()).awaitStalled("ImagePullFailed");

    assertThat(sandbox.apply(manifest).awaitRunning().jobId()).isEqualTo(run.jobId());
    job.awaitOneCluster(1);
    job.assertUndisturbed(run, since);
    assertIntact(job).hasRuns("v1", "v2", "v3", "v4");
  }

  private void doesNoHarm(Manifest bad, String reason, String cause) {
    Instant since = Instant.now();
    Status stalled = sandbox.apply(bad.label("bad")).awaitStalled(reason);

    assertThat(stalled.message()).contains(cause);
    job.assertUndisturbed(run, since);
  }

  private void isCuredBy(String label) {
    Run old = run;
    manifest = manifest.label(label);
    run = sandbox.apply(manifest).awaitRunAfter(old);

    assertThat(run.label()).isEqualTo(label);
    assertIntact(job).handsOver(old, run).repeatsNothing();
  }
}
