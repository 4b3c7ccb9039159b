package dev.baton.e2e.failures;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Operator;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A first deployment from a savepoint keeps that savepoint until it has newer state. */
@Full
@Scenario
class InitialSavepointIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;
  private static final Pattern SAVEPOINT =
      Pattern.compile("file:\\S*/savepoint-[0-9a-f]+-[0-9a-f]+");

  @Test
  @Order(1)
  void aSavepointOnDeletionOutlivesTheResource() {
    manifest = sandbox.manifest("ledger", Flink.V1_20);
    job = sandbox.apply(manifest.option("kubernetes.operator.job.savepoint-on-deletion", "true"));
    run = job.awaitRunning();

    job.deleteAndAwaitNothingLeft();

    String event = job.awaitEvent("SavepointOnDeletion");
    Matcher path = SAVEPOINT.matcher(event);
    assertThat(path.find()).as("a path in '%s'", event).isTrue();
    assertThat(Operator.log()).contains(path.group());
    manifest = manifest.label("v2").with("/spec/job/initialSavepointPath", path.group());
  }

  @Test
  @Order(2)
  void aFirstDeploymentThatNeverStartedIsFixedAndStartsFromIt() {
    sandbox.apply(manifest.missingImage()).awaitStalled("ImagePullFailed");
    sandbox.apply(manifest.argument("throw", "not today")).awaitStalled("ProgramFailed");

    Run old = run;
    run = sandbox.apply(manifest).awaitRunning();

    assertIntact(job).hasRuns("v1", "v2").handsOver(old, run).repeatsNothing();
  }

  @Test
  @Order(3)
  void thePathLeftInTheManifestDoesNotOutrankAnUpgradesState() {
    Run old = run;
    run = sandbox.apply(manifest.label("v3")).awaitRunAfter(old);

    assertIntact(job).handsOver(old, run).repeatsNothing();
  }

  @Test
  @Order(4)
  void norARecoverys() {
    long checkpointed = job.awaitCheckpointed(run);
    sandbox.kubectl("delete", "pod", job.servingPod("jobmanager").name(), "--wait=false");
    run = job.awaitRunAfter(run);

    assertIntact(job).resumesAfter(checkpointed, run);
  }
}
