package dev.baton.e2e.backends;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Node;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import dev.baton.testjob.Fault;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Upgrade, rollback, retention and recovery. Each backend has a subclass. */
@Scenario
abstract class OnBackend {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  Manifest manifest;
  DeployedJob job;
  Run run;
  Run first;
  Path firstSavepoint;

  /** The test job, with the backend's options. */
  abstract Manifest manifest();

  /** What the sweep has done to the first run's savepoint, which the limit no longer keeps. */
  void assertSwept() {
    assertThat(firstSavepoint).doesNotExist();
  }

  @Test
  @Order(1)
  void upgradesWithASavepoint() {
    manifest =
        manifest()
            // Every part of the state is a file, which can be shared, and deleted too early.
            .option("state.storage.fs.memory-threshold", "0")
            .option("kubernetes.operator.savepoint.history.max.count", "1");
    job = sandbox.apply(manifest);
    first = job.awaitRunning();

    manifest = manifest.label("v2");
    run = sandbox.apply(manifest).awaitRunAfter(first);

    assertIntact(job).handsOver(first, run).repeatsNothing();
    firstSavepoint = sandbox.local(job.awaitSnapshot("the savepoint", each -> each.isComplete()));
    assertThat(firstSavepoint).exists();
  }

  @Test
  @Order(2)
  void rollsBackToTheCheckpointThatAFailedVersionRestored() {
    long checkpointed = job.awaitCheckpointed(run);
    job.switchboard("bad").switchOn(Fault.CRASH);
    manifest = manifest.upgradeMode("last-state");

    sandbox.apply(manifest.label("bad").option("restart-strategy.type", "none"));
    job.await("the rollback", status -> status.reason().equals("RolledBack"));

    run = sandbox.apply(manifest).awaitRunAfter(run);
    assertIntact(job).hasRuns("v1", "v2", "v2").resumesAfter(checkpointed, run);
  }

  @Test
  @Order(3)
  void recoversFromWhatRetentionHasLeft() {
    job.awaitSweep();
    Await.untilAsserted("what the limit gives up is swept", this::assertSwept);
    long checkpointed = job.awaitCheckpointed(run);

    Node.killJvm(job.servingPod("jobmanager"));

    run = job.awaitRunAfter(run);
    assertIntact(job).resumesAfter(checkpointed, run);
  }

  /** The change must be refused for this reason, while the job runs on. */
  void assertRefused(Manifest changed, String reason) {
    Instant since = Instant.now();
    assertThat(sandbox.apply(changed).awaitRefused("StateIncompatible").message()).contains(reason);
    job.assertUndisturbed(run, since);
  }
}
