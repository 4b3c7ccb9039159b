package dev.baton.e2e.failures;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Operator;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.examples.ledger.audit.Run;
import dev.baton.testjob.Fault;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** State that the operator never saw being made is still the newest state. */
@Full
@Isolated
class CrashLoopIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void aJobThatWasNeverSeenHealthyResumesFromItsSecondCheckpoint() {
    Manifest manifest = sandbox.manifest("ledger", Flink.V2_2);
    DeployedJob job = sandbox.job("ledger");
    job.switchboard("v1").switchOn(Fault.HOLD_SNAPSHOTS);
    Run crashing =
        sandbox.apply(manifest.argument("crash-after-checkpoints", "2")).awaitOutputLabelled("v1");

    sandbox.repairAfterwards(Operator::start);
    Operator.scale(0);
    job.switchboard("v1").switchOff(Fault.HOLD_SNAPSHOTS);
    job.awaitStruck("v1", Fault.CRASH);
    assertThat(job.status().is("Ready")).isFalse();
    sandbox.apply(manifest.label("v2"));
    Operator.start();
    Run fixed = job.awaitRunAfter(crashing);

    assertThat(job.newestCheckpoint(crashing)).isGreaterThanOrEqualTo(2);
    assertThat(job.status().restoredFrom())
        .endsWith(crashing.jobId() + "/chk-" + job.newestCheckpoint(crashing));
    assertIntact(job).hasRuns("v1", "v2").resumesAfter(crashing.highest(), fixed);
  }
}
