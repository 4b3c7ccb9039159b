package dev.baton.e2e.backends;

import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** ForSt, which takes and restores no canonical savepoint. */
@Full
class ForStIT extends OnBackend {
  @Override
  Manifest manifest() {
    return sandbox
        .manifest("ledger", Flink.V2_3)
        .option("state.backend.type", "forst")
        .option("execution.checkpointing.incremental", "true");
  }

  @Test
  @Order(4)
  void notEvenASavepointTakesItsStateToTheHeap() {
    assertRefused(
        manifest.upgradeMode("savepoint").option("state.backend.type", "hashmap"),
        "hashmap cannot restore");
  }
}
