package dev.baton.e2e.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Status;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Status tells what Flink said, without the credentials that an exception quotes. */
@Full
class ErrorMessagesIT {
  private static final String VALUE = "open-sesame-4711";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void aValueFromASecretIsMasked() {
    sandbox.kubectl("create", "secret", "generic", "shop", "--from-literal=greeting=" + VALUE);

    assertMasked(manifest().optionFrom("shop.greeting", "shop", "greeting"));
  }

  @Test
  void aPlainOptionThatNamesACredentialIsMasked() {
    assertMasked(manifest().option("shop.account.key", VALUE));
  }

  private Manifest manifest() {
    return sandbox
        .manifest("ledger", Flink.V2_2)
        .option("restart-strategy.type", "none")
        .with("/spec/job/restartPolicy", "Never");
  }

  private void assertMasked(Manifest manifest) {
    DeployedJob job = sandbox.apply(manifest);
    job.awaitRunning();

    job.switchboard("v1").crashWith("the shop does not know " + VALUE + " any more");

    Status failed = job.awaitStalled("JobFailed");
    assertThat(failed.message())
        .contains("the shop does not know", "any more")
        .doesNotContain(VALUE);
    job.awaitEvent("JobFailed");
    assertThat(failed.json() + sandbox.kubectl("get", "events", "-ojson")).doesNotContain(VALUE);
  }
}
