package dev.baton.e2e.backends;

import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;

/** RocksDB, with incremental and unaligned checkpoints whose files are merged. */
@Full
class FileMergingIT extends OnBackend {
  @Override
  Manifest manifest() {
    return sandbox
        .manifest("ledger", Flink.V2_2)
        .option("state.backend.type", "rocksdb")
        .option("execution.checkpointing.incremental", "true")
        .option("execution.checkpointing.unaligned.enabled", "true")
        .option("execution.checkpointing.file-merging.enabled", "true");
  }
}
