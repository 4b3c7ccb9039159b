package dev.baton.submitter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.submitter.storage.Snapshot;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SearchTest {
  private static final Flink FLINK = Flink.INSTANCE;

  /** A cancelled run with two checkpoints and an intermediate savepoint after them. */
  private static Run cancelled;

  private static String older;
  private static String newer;
  private static String intermediate;

  @BeforeAll
  static void runAndCancel() throws Exception {
    cancelled = Run.holding().start(null);
    older = cancelled.checkpoint();
    byte[] subsumed = Files.readAllBytes(metadata(older));
    newer = cancelled.checkpoint();
    intermediate = cancelled.savepoint(FLINK.root.resolve("intermediate"));
    cancelled.cancel();
    await().until(() -> !Files.exists(Run.local(older)));
    Files.createDirectory(Run.local(older));
    Files.write(metadata(older), subsumed);
  }

  @AfterAll
  static void endRuns() {
    Run.endAll();
  }

  private static Path metadata(String snapshot) {
    return Run.local(snapshot).resolve("_metadata");
  }

  private static JsonNode searchWithNewestAs(byte[] contents) throws Exception {
    byte[] whole = Files.readAllBytes(metadata(newer));
    Files.write(metadata(newer), contents);
    try {
      return cancelled.caller.search(cancelled.described(), null);
    } finally {
      Files.write(metadata(newer), whole);
    }
  }

  @Test
  void findsTheNewestCheckpointAndNeverAnIntermediateSavepoint() throws Exception {
    JsonNode answer = cancelled.caller.search(cancelled.described(), intermediate);

    assertThat(answer.at("/snapshot/path").asText()).isEqualTo(newer);
    assertThat(newer).endsWith("chk-" + answer.at("/snapshot/checkpointId").asLong());
    assertThat(answer.at("/snapshot/savepoint").asBoolean()).isFalse();
    assertThat(answer.at("/snapshot/own").asBoolean()).isTrue();
    assertThat(answer.path("archivedState").asText()).isEqualTo("CANCELED");
  }

  @Test
  void skipsMetadataThatIsCutShortAnywhere() throws Exception {
    byte[] whole = Files.readAllBytes(metadata(newer));
    Path cut = Files.createDirectories(FLINK.root.resolve("cut"));
    for (int length = 0; length < whole.length; length++) {
      Files.write(cut.resolve("_metadata"), Arrays.copyOf(whole, length));
      assertThat(Snapshot.read(cut.toString(), getClass().getClassLoader()))
          .as("cut at %d", length)
          .isEmpty();
    }

    assertThat(
            searchWithNewestAs(Arrays.copyOf(whole, whole.length / 2))
                .at("/snapshot/path")
                .asText())
        .isEqualTo(older);
  }

  @Test
  void aNewerFormatIsAConflictAndNoReasonToGoBack() throws Exception {
    byte[] future =
        ByteBuffer.wrap(Files.readAllBytes(metadata(newer))).putInt(Integer.BYTES, 99).array();

    JsonNode answer = searchWithNewestAs(future);

    assertThat(answer.at("/snapshot/path").asText()).isEqualTo(newer);
    assertThat(answer.at("/conflicts/0").asText()).contains("cannot read the format");
  }

  @Test
  void namesBothSidesOfARenamedUid() throws Exception {
    Run renamed = Run.holding("uid=tally");

    JsonNode answer = renamed.caller.search(cancelled.described(), null);

    assertThat(answer.path("unmatched")).hasSize(1);
    assertThat(answer.at("/unmatched/0").asText())
        .contains("'Counter' (uid 'counter')", "uid 'tally'");
    assertThat(answer.path("conflicts")).isEmpty();
    renamed.caller.release(newer, true);
    await().until(() -> !renamed.lines().isEmpty());
    assertThat(renamed.counts().get(0)).isEqualTo(1);
    renamed.cancel();
  }

  @Test
  void aChangedMaxParallelismIsAConflictAsFlinkAgrees() throws Exception {
    Run changed = Run.holding("pipeline.max-parallelism=64");

    JsonNode answer = changed.caller.search(cancelled.described(), null);
    changed.caller.release(newer, true);

    assertThat(answer.path("conflicts").toString()).contains("max parallelism", "is 64, but 128");
    await().until(() -> FLINK.jobs().get(changed.job) == JobStatus.FAILED);
  }

  @Test
  void parallelismMayChangeUpToTheSnapshotsMaximum() throws Exception {
    assertThat(Run.holding("parallelism.default=128").caller.search(null, newer).path("conflicts"))
        .isEmpty();
    assertThat(
            Run.holding("parallelism.default=129")
                .caller
                .search(null, newer)
                .path("conflicts")
                .toString())
        .contains("is 129, above the snapshot's max parallelism of 128");
  }

  @Test
  void aRunWithoutSnapshotsFallsBackToWhatItStartedFrom() throws Exception {
    Run unborn = Run.holding();

    JsonNode answer = unborn.caller.search(unborn.described(), intermediate + "/_metadata");
    JsonNode empty = unborn.caller.search(unborn.described(), null);

    assertThat(answer.at("/snapshot/own").asBoolean()).isFalse();
    assertThat(answer.at("/snapshot/savepoint").asBoolean()).isTrue();
    assertThat(empty.path("snapshot").isNull()).isTrue();
    assertThat(empty.path("error").isNull()).isTrue();
  }

  @Test
  void whatShouldBeThereAndIsNotIsAnError() throws Exception {
    Caller caller = cancelled.caller;
    Run stopped = Run.holding().start(null);
    String savepoint = stopped.stop(FLINK.root.resolve("lost"));
    Files.delete(metadata(savepoint));

    String otherVolume =
        caller.ask(
            cancelled.described().put("checkpointDirectory", "file:" + FLINK.root.resolve("empty")),
            newer);
    String noFallback = caller.ask(null, "file:" + FLINK.root.resolve("absent"));
    String lostStop = caller.ask(stopped.described(), newer);

    assertThat(caller.awaitAnswer(otherVolume).path("error").asText())
        .contains("/empty is missing");
    assertThat(caller.awaitAnswer(otherVolume).path("snapshot").isNull()).isTrue();
    assertThat(caller.awaitAnswer(noFallback).path("error").asText())
        .contains("no complete checkpoint", "absent");
    assertThat(caller.awaitAnswer(lostStop).path("error").asText()).contains(savepoint);
  }

  @Test
  void recordsThatHaveExpiredAreNotMissed() throws Exception {
    Run run =
        Run.holding("execution.checkpointing.dir=file:" + FLINK.root.resolve("expired"))
            .start(null);
    String checkpoint = run.checkpoint();
    run.cancel();
    Files.delete(run.directory("checkpointDirectory").resolve("baton-attempt.json"));
    Files.delete(run.directory("checkpointDirectory").resolve("baton-release.json"));
    Files.delete(run.directory("stopDirectory").resolve("baton-attempt.json"));
    Files.delete(run.directory("stopDirectory"));

    assertThat(run.caller.search(run.described(), null).at("/snapshot/path").asText())
        .isEqualTo(checkpoint);
  }

  @Test
  void aStopDirectoryOnAMissingVolumeMattersOnlyToAStop() throws Exception {
    ObjectNode run = cancelled.described().put("stopDirectory", "file:/proc/baton-absent");
    Caller caller = cancelled.caller;

    String stopped = caller.ask(run, null);
    String lost = caller.ask(run.put("neverAskedToStop", true), null);
    String aboutToStop = caller.ask(run.put("nextSnapshot", "CANONICAL_SAVEPOINT"), null);

    assertThat(caller.awaitAnswer(lost).at("/snapshot/path").asText()).isEqualTo(newer);
    assertThat(caller.awaitAnswer(stopped).path("error").asText()).contains("baton-absent");
    assertThat(caller.awaitAnswer(aboutToStop).path("error").asText()).contains("baton-absent");
  }

  @Test
  void anUnalignedCheckpointIsRefusedForAJobThatLacksOneOfItsEdges() throws Exception {
    Run old =
        Run.holding(
                "execution.checkpointing.interval=1h",
                "execution.checkpointing.unaligned.enabled=true")
            .start(null);
    old.checkpoint();
    ObjectNode byCheckpoint = old.described().put("nextSnapshot", "CHECKPOINT");
    ObjectNode bySavepoint = old.described().put("nextSnapshot", "NATIVE_SAVEPOINT");
    Caller changed = Run.holding("uid=tally").caller;

    assertThat(changed.search(byCheckpoint, null).path("conflicts").toString())
        .contains("unaligned", "uid 'counter'", "savepoint");
    assertThat(changed.search(bySavepoint, null).path("conflicts")).isEmpty();
    assertThat(Run.holding("unchained=true").caller.search(byCheckpoint, null).path("conflicts"))
        .isEmpty();
    old.cancel();
  }

  @Test
  void theArchiveTellsAFinishedJobFromOneStoppedElsewhere() throws Exception {
    Run finished = Run.holding("records=3").start(null);
    finished.awaitArchive();
    Run stopped = Run.holding().start(null);
    String savepoint = stopped.stop(FLINK.root.resolve("elsewhere"));

    JsonNode done = stopped.caller.search(finished.described(), "file:/deleted-long-ago");
    JsonNode paused = finished.caller.search(stopped.described(), null);

    assertThat(done.path("archivedState").asText()).isEqualTo("FINISHED");
    assertThat(done.path("snapshot").isNull()).isTrue();
    assertThat(done.path("error").isNull()).isTrue();
    assertThat(paused.path("archivedState").asText()).isEqualTo("FINISHED");
    assertThat(paused.at("/snapshot/path").asText()).isEqualTo(savepoint);
    assertThat(paused.at("/snapshot/own").asBoolean()).isTrue();
  }

  @Test
  void aStopsSavepointDoesNotHideThatTheJobWentOnToItsEnd() throws Exception {
    Run run = Run.holding("records=500", "execution.checkpointing.interval=1h").start(null);
    run.savepoint(run.directory("stopDirectory").resolve("trigger-1"));
    run.awaitArchive();

    JsonNode answer = Run.holding().caller.search(run.described(), null);

    assertThat(answer.path("archivedState").asText()).isEqualTo("FINISHED");
    assertThat(answer.path("snapshot").isNull()).isTrue();
  }

  @Test
  void aLiveJobAlwaysHasACheckpoint() throws Exception {
    Run live = Run.holding("execution.checkpointing.interval=10ms").start(null);
    live.checkpoint();

    for (int i = 0; i < 30; i++) {
      assertThat(live.caller.search(live.described(), null).at("/snapshot/own").asBoolean())
          .isTrue();
    }

    assertThat(live.caller.state().path("answers")).hasSize(8);
    live.cancel();
  }

  @Test
  void findsCheckpointsInADirectoryWithEntropy() throws Exception {
    Run run =
        Run.holding("execution.checkpointing.dir=entropy:" + FLINK.root + "/spread/_entropy_/state")
            .start(null);
    String checkpoint = run.checkpoint();
    run.cancel();

    String found = run.caller.search(run.described(), null).at("/snapshot/path").asText();

    assertThat(found)
        .startsWith("entropy:" + FLINK.root + "/spread/state/" + run.job)
        .endsWith(URI.create(checkpoint).getPath());
  }

  @Test
  void aNewSourceForFinishedOperatorsIsAConflictAsFlinkAgrees() throws Exception {
    Run old =
        Run.holding("boundedBranch=first", "execution.checkpointing.interval=50ms").start(null);
    await()
        .until(
            () ->
                StreamSupport.stream(
                        FLINK
                            .cluster
                            .getArchivedExecutionGraph(old.job)
                            .get()
                            .getVerticesTopologically()
                            .spliterator(),
                        false)
                    .anyMatch(vertex -> vertex.getAggregateState() == ExecutionState.FINISHED));
    String savepoint = old.stop();
    Run same = Run.holding("boundedBranch=first");
    Run changed = Run.holding("boundedBranch=second");

    assertThat(same.caller.search(old.described(), null).path("conflicts")).isEmpty();
    assertThat(changed.caller.search(old.described(), null).path("conflicts").toString())
        .contains("had finished in the snapshot");
    changed.caller.release(savepoint, true);
    await().until(() -> FLINK.jobs().get(changed.job) == JobStatus.FAILED);
  }

  @Test
  void storageIsSearchedWithoutAWorkingProgram() throws Exception {
    Run broken = new Run(attempt -> attempt.put("jar", "/absent.jar"), Map.of());
    broken.caller.awaitPhase("FAILED");

    assertThat(broken.caller.search(cancelled.described(), null).at("/snapshot/path").asText())
        .isEqualTo(newer);
  }
}
