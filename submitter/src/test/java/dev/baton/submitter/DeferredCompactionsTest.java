package dev.baton.submitter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import example.HeavyJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The test writes the file in which a kubelet shows the operator's request. */
class DeferredCompactionsTest {
  private static final Path DISK = Flink.INSTANCE.root.resolve("compacting-disk");
  private static final Path REQUEST = Path.of(System.getenv("BATON_DEFER_COMPACTIONS"));

  private Run run;

  @AfterEach
  void endRuns() throws IOException {
    Files.deleteIfExists(REQUEST);
    Run.endAll();
  }

  @BeforeEach
  void runJob() throws Exception {
    run =
        new Run(
            attempt -> attempt.put("entryClass", HeavyJob.class.getName()),
            Map.of(
                "state.backend.type", "rocksdb",
                "state.backend.rocksdb.localdir", DISK.toString(),
                "execution.checkpointing.incremental", "true",
                "parallelism.default", "1",
                "restart-strategy.type", "none"));
    run.caller.awaitPhase("HOLDING");
    run.start(null);
    awaitTriggers(4, 20, 36);
  }

  @Test
  void flushedFilesStayUntilTheRequestIsWithdrawn() throws Exception {
    Files.writeString(REQUEST, "600");
    awaitTriggers(16, 32, 48);
    // By default the fourth of these would begin a compaction.
    await()
        .until(
            () -> {
              run.checkpoint();
              return files(".sst").size() >= 8;
            });
    List<Path> flushed = files(".sst");

    Files.writeString(REQUEST, "");
    await().until(() -> flushed.stream().noneMatch(Files::exists));
    awaitTriggers(4, 20, 36);
    int passes = run.lines().size();
    await("every key is read and right").until(() -> run.lines().size() >= passes + 2);
  }

  @Test
  void aRequestThatIsNeverWithdrawnEndsByItself() throws Exception {
    Files.writeString(REQUEST, "3");

    awaitTriggers(16, 32, 48);
    awaitTriggers(4, 20, 36);
  }

  private void awaitTriggers(int compaction, int slowdown, int stop) {
    await()
        .ignoreExceptions()
        .untilAsserted(
            () ->
                assertThat(options())
                    .contains(
                        "level0_file_num_compaction_trigger=" + compaction + "\n",
                        "level0_slowdown_writes_trigger=" + slowdown + "\n",
                        "level0_stop_writes_trigger=" + stop + "\n"));
  }

  /** The state's part of the newest file in which RocksDB has noted its options. */
  private String options() throws IOException {
    String all =
        Files.readString(files("OPTIONS-").stream().max(Comparator.naturalOrder()).orElseThrow());
    return all.substring(
        all.indexOf("[CFOptions \"value\"]"), all.indexOf("BlockBasedTable \"value\"]"));
  }

  private List<Path> files(String partOfName) throws IOException {
    return FileUtils.listFilesInDirectory(DISK, file -> true).stream()
        .filter(
            file -> file.getParent().endsWith("db") && file.toString().contains(run.job.toString()))
        .filter(file -> file.getFileName().toString().contains(partOfName))
        .toList();
  }
}
