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
import org.junit.jupiter.api.Test;

/** The test writes the file in which a kubelet shows the operator's request. */
class DeferredCompactionsTest {
  private static final Path DISK = Flink.INSTANCE.root.resolve("compacting-disk");
  private static final Path REQUEST = Path.of(System.getenv("BATON_DEFER_COMPACTIONS"));

  @AfterEach
  void endRuns() throws IOException {
    Files.deleteIfExists(REQUEST);
    Run.endAll();
  }

  @Test
  void flushedFilesStayUntilTheRequestIsWithdrawn() throws Exception {
    Run run =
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
    assertThat(options()).contains("level0_file_num_compaction_trigger=4");

    Files.writeString(REQUEST, "true");
    await()
        .ignoreExceptions()
        .until(() -> options().contains("level0_file_num_compaction_trigger=16"));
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
    assertThat(options()).contains("level0_file_num_compaction_trigger=4");
    int passes = run.lines().size();
    await("every key is read and right").until(() -> run.lines().size() >= passes + 2);
  }

  /** The state's part of the newest file in which RocksDB has noted its options. */
  private static String options() throws IOException {
    String all =
        Files.readString(files("OPTIONS-").stream().max(Comparator.naturalOrder()).orElseThrow());
    return all.substring(
        all.indexOf("[CFOptions \"value\"]"), all.indexOf("BlockBasedTable \"value\"]"));
  }

  private static List<Path> files(String partOfName) throws IOException {
    return FileUtils.listFilesInDirectory(DISK, file -> true).stream()
        .filter(file -> file.getParent().endsWith("db"))
        .filter(file -> file.getFileName().toString().contains(partOfName))
        .toList();
  }
}
