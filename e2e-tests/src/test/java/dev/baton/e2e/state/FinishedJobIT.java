package dev.baton.e2e.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A job that has finished runs again only for a new nonce or another program. */
@Full
@Scenario
class FinishedJobIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;

  @Test
  @Order(1)
  void notForAPodLabel() {
    manifest = sandbox.manifest("ledger", Flink.V2_3).argument("records", "50");
    job = sandbox.apply(manifest);
    job.awaitReady("Finished");

    manifest = manifest.with("/spec/podTemplate/metadata/labels/team", "billing");

    assertThat(runsUntilFinished()).as("further runs").isZero();
  }

  @Test
  @Order(2)
  void notWhenItsResourceIsCreatedAgain() {
    job.deleteAndAwaitNothingLeft();

    assertThat(runsUntilFinished()).as("further runs").isZero();
  }

  @Test
  @Order(3)
  void forARestartNonce() {
    manifest = manifest.with("/spec/restartNonce", 1);

    assertThat(runsUntilFinished()).as("further runs").isOne();
  }

  @Test
  @Order(4)
  void forOtherArguments() {
    manifest = manifest.label("v2");

    assertThat(runsUntilFinished()).as("further runs").isOne();
  }

  private int runsUntilFinished() {
    int before = job.ledger().runs().size();
    sandbox.apply(manifest).awaitReady("Finished");
    return job.ledger().runs().size() - before;
  }
}
