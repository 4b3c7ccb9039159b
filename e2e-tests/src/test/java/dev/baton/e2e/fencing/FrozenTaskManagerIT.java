package dev.baton.e2e.fencing;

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
import dev.baton.testjob.Fault;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Flink calls a job cancelled once it has dropped a silent TaskManager, which may yet wake up. */
@Full
class FrozenTaskManagerIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void itsPodIsGoneBeforeTheNextRunBegins() {
    Manifest manifest =
        sandbox
            .manifest("ledger", Flink.V2_2)
            .shortHeartbeats()
            .shortSnapshotTimeout()
            .with("/spec/podTemplate/spec/terminationGracePeriodSeconds", 5);
    DeployedJob job = sandbox.apply(manifest);
    long checkpointed = job.awaitCheckpointed(job.awaitRunning());
    Pod frozen = job.servingPod("taskmanager");
    // While the new version is on trial, its predecessor's cluster is kept for a rollback.
    job.switchboard("v2").switchOn(Fault.HOLD_SNAPSHOTS);

    sandbox.repairAfterwards(() -> Node.thawJvmIfAny(frozen));
    // If it were frozen sooner, it could be replaced as hung before the fence had to remove it.
    job.switchboard("v1").switchOn(Fault.HOLD_SNAPSHOTS);
    sandbox
        .apply(manifest.label("v2").upgradeMode("last-state"))
        .await("the stop", status -> status.phase().equals("Stopping"));
    Node.freezeJvm(frozen);
    Await.until(
        "the first record of v2",
        () -> job.ledger().runs().stream().anyMatch(run -> run.label().equals("v2")));
    List<Pod> beside = job.pods();
    Node.thawJvmIfAny(frozen);

    Await.throughout(Duration.ofSeconds(3), "the old run stays silent", () -> assertIntact(job));
    assertThat(beside).extracting(Pod::uid).doesNotContain(frozen.uid());
    assertIntact(job).resumesAfter(checkpointed, job.awaitOutputLabelled("v2"));
  }
}
