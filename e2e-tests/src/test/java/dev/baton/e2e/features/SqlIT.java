package dev.baton.e2e.features;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Example;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Slow;
import dev.baton.e2e.harness.Status;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** SQL scripts and the Table API. */
@Full
@Slow
class SqlIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void aScriptIsUpgradedWithItsStateAndItsSecretStaysHidden() {
    DeployedJob job = sandbox.job("sql");
    CommittedLedger ledger = new CommittedLedger(sandbox, "sql");
    Example example = Example.of(sandbox, "sql").onRocksDb().apply();
    ledger.awaitExactlyOnce("v1");
    assertThat(job.status().json().at("/jobStatus/jobName").asText()).isEqualTo("ledger in SQL");

    // Flink lists a table's options when it refuses one.
    example.replace("'format' = 'raw'", "'format' = 'none'").apply();
    Status stalled = job.awaitStalled("ProgramFailed");
    assertThat(stalled.message()).contains("'path'='******'", "keeps running");
    assertThat(stalled.resource().toString() + job.events("ProgramFailed"))
        .doesNotContain("sql/output");

    example = example.replace("value: v1", "value: v2").apply();
    ledger.awaitExactlyOnce("v1", "v2");

    // The totals so far would be taken for maxima.
    Example changed =
        example.replace("value: v2", "value: v3").replace("SUM(n) OVER", "MAX(n) OVER").apply();
    assertThat(job.awaitRefused("StateIncompatible").message())
        .contains("the aggregate MAX(n) is added", "changedQueryState", "keeps running")
        .doesNotContain("uid");

    changed.replace("upgradeMode: savepoint", "changedQueryState: Drop").apply();
    ledger.awaitEachNumberOnce("v1", "v2", "v3");
    assertThat(job.awaitEvent("StateDropped")).contains("OverAggregate");
  }

  @Test
  void runsTheTableApi() {
    String example = "table-api";
    sandbox.job(example);
    Example.of(sandbox, example).apply();

    new CommittedLedger(sandbox, example).awaitExactlyOnce("v1");
  }
}
