package dev.baton.e2e.backends;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;

/** The changelog, whose checkpoints go on using the files of the snapshot that was restored. */
@Full
class ChangelogIT extends OnBackend {
  @Override
  Manifest manifest() {
    return sandbox
        .manifest("ledger", Flink.V2_2)
        .option("state.backend.type", "rocksdb")
        .option("state.changelog.enabled", "true")
        .option("state.changelog.storage", "filesystem")
        .option("state.changelog.dstl.dfs.base-path", "file:///state/ledger/changelog")
        // Flink picks a time within this interval to write the state anew, which ends the sharing.
        .option("state.changelog.periodic-materialize.interval", "200 d");
  }

  @Override
  void assertSwept() {
    assertThat(firstSavepoint.resolve("_metadata")).exists();
    assertThat(job.state().resolve("changelog").resolve(first.jobId())).doesNotExist();
  }
}
