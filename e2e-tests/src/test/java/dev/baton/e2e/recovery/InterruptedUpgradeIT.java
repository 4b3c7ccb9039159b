package dev.baton.e2e.recovery;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Node;
import dev.baton.e2e.harness.Pod;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import dev.baton.testjob.Fault;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A process dies in the middle of an upgrade. */
@Full
@Scenario
class InterruptedUpgradeIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void theSubmitterDiesRightAfterRelease() {
    manifest = sandbox.manifest("ledger", Flink.V2_2).shortHeartbeats();
    job = sandbox.apply(manifest.argument("then", "halt"));
    run = job.awaitRunning();
    job.awaitOneCluster(1);

    assertThat(job.switchboard("v1").readNote("then")).hasValue("halt");
    assertIntact(job).hasRuns("v1").repeatsNothing();
  }

  @Test
  @Order(2)
  void theSubmitterDiesBeforeRelease() {
    Run old = run;
    job.switchboard("v2").switchOn(Fault.HOLD_MAIN);
    sandbox.apply(manifest.label("v2")).awaitStruck("v2", Fault.HOLD_MAIN);

    Node.killJvm(job.pods("submitter").get(0));
    job.switchboard("v2").switchOff(Fault.HOLD_MAIN);
    run = job.awaitRunAfter(old, "SubmitterLost");

    assertIntact(job).hasRuns("v1", "v2").handsOver(old, run).repeatsNothing();
  }

  @Test
  @Order(3)
  void theJobManagerDiesDuringTheStop() {
    long checkpointed = job.awaitCheckpointed(run);
    Pod jobManager = job.servingPod("jobmanager");
    job.switchboard("v2").switchOn(Fault.HOLD_SAVEPOINTS);
    manifest = manifest.label("v3");
    sandbox.apply(manifest).awaitStruck("v2", Fault.HOLD_SAVEPOINTS);

    Node.killJvm(jobManager);
    run = job.awaitRunAfter(run);

    assertIntact(job).hasRuns("v1", "v2", "v3").resumesAfter(checkpointed, run);
  }

  @Test
  @Order(4)
  void theOldJobDiesWhileABadCandidateIsStuck() {
    sandbox.apply(manifest.label("bad").missingImage()).awaitStalled("ImagePullFailed");
    long checkpointed = job.awaitCheckpointed(run);

    sandbox.kubectl("delete", "pod", job.servingPod("jobmanager").name(), "--wait=false");
    Run recovered =
        Await.present(
            "the old version runs again", () -> job.ledger().runs().stream().skip(3).findFirst());

    job.awaitOutputOf(recovered.jobId());
    assertIntact(job).hasRuns("v1", "v2", "v3", "v3").resumesAfter(checkpointed, recovered);
    job.awaitStalled("ImagePullFailed");
  }
}
