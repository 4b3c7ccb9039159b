package dev.baton.e2e.backends;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;

import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.examples.ledger.audit.Run;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** State on the heap, with unaligned checkpoints. */
@Full
class HeapIT extends OnBackend {
  @Override
  Manifest manifest() {
    return sandbox
        .manifest("ledger", Flink.V1_20)
        .option("execution.checkpointing.unaligned.enabled", "true");
  }

  @Test
  @Order(4)
  void onlyASavepointChangesTheBackend() {
    Manifest rocksDb =
        manifest.label("v3").upgradeMode("last-state").option("state.backend.type", "rocksdb");
    assertRefused(rocksDb, "canonical savepoint");

    Run next = sandbox.apply(rocksDb.upgradeMode("savepoint")).awaitRunAfter(run);

    assertIntact(job).handsOver(run, next);
  }
}
