package dev.baton.e2e.recovery;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Node;
import dev.baton.e2e.harness.Operator;
import dev.baton.e2e.harness.Pod;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.examples.ledger.audit.Run;
import dev.baton.testjob.Fault;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** The operator may die at any instant. */
@Full
@Isolated
class LeaderFailoverIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void theStandbyFinishesAnUpgradeThatTheLeaderDiedIn() {
    sandbox.repairAfterwards(Operator::leader);
    sandbox.repairAfterwards(Operator::start);
    Manifest manifest = sandbox.manifest("ledger", Flink.V2_2);
    DeployedJob job = sandbox.apply(manifest);
    Operator.scale(2);
    Run old = job.awaitRunning();
    job.switchboard("v1").switchOn(Fault.HOLD_SAVEPOINTS);
    sandbox.apply(manifest.label("v2")).awaitStruck("v1", Fault.HOLD_SAVEPOINTS);

    // The stop completes while nobody leads, so the standby never saw it begin or end.
    Pod leader = Operator.leader();
    Node.killJvm(leader);
    Cluster.kubectl("-n", Operator.NAMESPACE, "delete", "pod", leader.name(), "--wait=false");
    job.switchboard("v1").switchOff(Fault.HOLD_SAVEPOINTS);
    Run next = job.awaitRunAfter(old);

    assertThat(Operator.leader().name()).isNotEqualTo(leader.name());
    assertIntact(job).hasRuns("v1", "v2").handsOver(old, next).repeatsNothing();
    job.awaitOneCluster(1);
    assertThat(sandbox.podHistory().all())
        .filteredOn(pod -> pod.component().equals("submitter"))
        .as("the submitters of two versions, and the standby")
        .hasSize(3);
  }
}
