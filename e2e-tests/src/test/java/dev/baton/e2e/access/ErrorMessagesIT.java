package dev.baton.e2e.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Status;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Status tells what Flink said, without the credentials that an exception quotes. */
@Full
class ErrorMessagesIT {
  private static final String FROM_SECRET = "open-sesame-4711";
  private static final String PLAIN = "let-me-in-0815";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void aValueFromASecretAndAPlainOptionThatNamesACredentialAreMasked() {
    sandbox.kubectl(
        "create", "secret", "generic", "shop", "--from-literal=greeting=" + FROM_SECRET);
    DeployedJob job =
        sandbox.apply(
            sandbox
                .manifest("ledger", Flink.V2_2)
                .option("restart-strategy.type", "none")
                .with("/spec/job/restartPolicy", "Never")
                .optionFrom("shop.greeting", "shop", "greeting")
                .option("shop.account.key", PLAIN));
    job.awaitRunning();

    job.switchboard("v1")
        .crashWith("the shop knows neither " + FROM_SECRET + " nor " + PLAIN + " any more");

    Status failed = job.awaitStalled("JobFailed");
    assertThat(failed.message()).contains("the shop knows neither", " nor ", "any more");
    job.awaitEvent("JobFailed");
    assertThat(failed.json() + sandbox.kubectl("get", "events", "-ojson"))
        .doesNotContain(FROM_SECRET, PLAIN);
  }
}
