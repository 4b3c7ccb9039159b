package dev.baton.submitter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.submitter.attempt.Json;
import dev.baton.submitter.placement.PlacingShuffleService;
import example.HeavyJob;
import example.SlowDisk;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * A job on the shared cluster hands over to one with four TaskManagers. To show that a restore has
 * used the staged files, a test damages their originals, which the job would then fail on.
 */
class StagingTest {
  private static final Flink FLINK = Flink.INSTANCE;
  private static final int TASK_MANAGERS = 4;
  private static final Path DISKS = FLINK.root.resolve("staging-disks");
  private static final Map<String, String> OPTIONS =
      Map.of(
          "state.backend.type", "rocksdb",
          "state.backend.rocksdb.localdir", DISKS.toString(),
          // A compaction would replace the files that a test has just seen staged.
          "state.backend.rocksdb.compaction.style", "NONE",
          "execution.checkpointing.incremental", "true",
          "restart-strategy.type", "none");

  private static MiniCluster wide;
  private Run old;

  @BeforeAll
  static void startCluster() throws Exception {
    File disk = Files.createDirectories(DISKS).toFile();
    assumeTrue(disk.getUsableSpace() > 0.21 * disk.getTotalSpace(), "A full disk stages nothing");
    Configuration options = FLINK.configuration();
    options.setString("shuffle-service-factory.class", PlacingShuffleService.class.getName());
    wide =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(options)
                .setNumTaskManagers(TASK_MANAGERS)
                .setNumSlotsPerTaskManager(1)
                .build());
    wide.start();
  }

  @AfterAll
  static void stopCluster() throws Exception {
    if (wide != null) {
      wide.close();
    }
  }

  @BeforeEach
  void runOldJob() throws Exception {
    old = new Run(attempt -> attempt.put("entryClass", HeavyJob.class.getName()), OPTIONS);
    old.caller.awaitPhase("HOLDING");
    old.start(null).checkpoint();
  }

  @AfterEach
  void endRuns() throws Exception {
    Path checkpoints = old.directory("checkpointDirectory");
    Run.endAll();
    for (var job : wide.listJobs().get()) {
      wide.cancelJob(job.getJobId()).exceptionally(ended -> null).join();
    }
    await().until(() -> wide.requestClusterOverview().get().getNumSlotsAvailable() == 4);
    FileUtils.deleteDirectory(checkpoints.toFile());
    for (Path directory : directories(name -> true)) {
      // A receipt may be written into it at this moment.
      await().ignoreExceptions().untilAsserted(() -> FileUtils.deleteDirectory(directory.toFile()));
    }
  }

  @Test
  void eachTaskManagerFetchesOnlyWhatItsTaskThenRestoresFrom() throws Exception {
    Run next = candidate(4, Map.of());

    JsonNode staged = stage(next);

    assertThat(staged.path("stagedBytes")).isEqualTo(staged.path("totalBytes"));
    assertThat(staged.path("quickestStop").asText()).isEqualTo("Checkpoint");
    // From two subtasks to four, each needs the files of one.
    assertThat(stagingDirectories())
        .hasSize(TASK_MANAGERS)
        .allSatisfy(
            directory ->
                assertThat(FileUtils.getDirectoryFilesSize(directory))
                    .isBetween(20L << 20, 30L << 20));
    goesOnFromTheStagedFiles(next);
  }

  @Test
  void aJobThatWritesLittleIsAskedForNoCheckpoint() throws Exception {
    old.checkpoint();
    Run next = candidate(1, Map.of());

    next.caller.call("stage", Json.object().set("run", old.described()));

    JsonNode staging = awaitEndOrRequest(next, 0);
    assertThat(staging.path("phase").asText()).isEqualTo("DONE");
    assertThat(staging.path("stagedBytes").asLong()).isGreaterThan(45L << 20);
  }

  @Test
  void filesThatAreNewAfterTheLastRoundAreFetchedOnRequest() throws Exception {
    Run next = candidate(4, Map.of());
    stage(next);
    // Another run's checkpoint has no file in common with the first, as after a full compaction.
    old.cancel();
    FileUtils.deleteDirectory(old.directory("checkpointDirectory").toFile());
    runOldJob();

    next.caller.call("stage", Json.object().put("catchUp", true).set("run", old.described()));

    await().until(() -> next.caller.state().at("/staging/phase").asText().equals("CAUGHT_UP"));
    goesOnFromTheStagedFiles(next);
  }

  @Test
  void anUndoRestoresFromTheFilesThatEachTaskHasLeft() throws Exception {
    Undo undo = stopBesideAStandby();

    damageOriginals(undo.checkpoints(), keptDirectories());

    goesOnWithTheRightState(undo.standby(), undo.checkpoint());
  }

  @Test
  void keptFilesThatAreDamagedAreDownloaded() throws Exception {
    Undo undo = stopBesideAStandby();

    for (Path file : largeFiles(keptDirectories().stream())) {
      damage(file);
    }

    goesOnWithTheRightState(undo.standby(), undo.checkpoint());
  }

  /** After a failover RocksDB uses its names again. */
  @Test
  void aKeptFileThatOnlyHasTheNameAndSizeOfTheSnapshotsIsDownloaded() throws Exception {
    Undo undo = stopBesideAStandby();

    for (Path file : largeFiles(keptDirectories().stream())) {
      damage(file);
      // The end of a file holds the id of the database that wrote it.
      try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
        open.seek(open.length() - 4000);
        open.write(new byte[100]);
      }
      writeReceipt(file, "");
    }

    goesOnWithTheRightState(undo.standby(), undo.checkpoint());
  }

  @Test
  void keptFilesGiveWayToADatabaseThatIsNotWrapped() throws Exception {
    stopBesideAStandby();

    candidate(4, Map.of(), attempt -> attempt.put("leavesBackend", true)).start(null);

    await().ignoreExceptions().until(() -> largeFiles(keptDirectories().stream()).isEmpty());
  }

  private record Undo(Run standby, Path checkpoints, String checkpoint) {}

  private Undo stopBesideAStandby() throws Exception {
    Run running = candidate(4, Map.of()).start(null);
    Run standby = candidate(4, Map.of(), attempt -> attempt.put("defersRecord", true));
    standby.caller.call("warm-up", Json.object().put("slots", 0));
    await().until(() -> standby.caller.state().path("warmUp").asText().equals("DONE"));
    String checkpoint = checkpointOnWideCluster(running);
    wide.cancelJob(running.job).get();
    running.awaitArchive();
    await()
        .untilAsserted(
            () ->
                assertThat(largeFiles(keptDirectories().stream()))
                    .hasSize(TASK_MANAGERS)
                    .allMatch(file -> Path.of(file + ".receipt").toFile().length() > 0));
    return new Undo(standby, running.directory("checkpointDirectory"), checkpoint);
  }

  /** A named pipe among the SST files shows when they are opened, and when they are closed. */
  @Test
  void aTaskThatEndsHoldsItsFilesOpenUntilTheNextJobComes() throws Exception {
    Path database =
        largeFiles(Stream.of(DISKS)).stream()
            .filter(file -> file.toString().contains(old.job.toString()))
            .map(Path::getParent)
            .filter(directory -> directory.endsWith("db"))
            .findFirst()
            .orElseThrow();
    Path pipe = database.resolve("pipe.sst");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    FutureTask<OutputStream> opened =
        new FutureTask<>(() -> Files.newOutputStream(pipe, StandardOpenOption.WRITE));
    Thread writer = new Thread(opened);
    writer.setDaemon(true);
    writer.start();

    old.cancel();

    await().until(opened::isDone);
    assertThat(database).doesNotExist();
    try (OutputStream out = opened.get()) {
      out.write(0);
      runOldJob();
      await().untilAsserted(() -> assertThatIOException().isThrownBy(() -> out.write(0)));
    }
  }

  @Test
  void aNativeSavepointIsRestoredFromTheSameFiles() throws Exception {
    Run next = candidate(3, Map.of());
    stage(next);

    Path stops = old.directory("stopDirectory");
    String savepoint =
        FLINK
            .cluster
            .stopWithSavepoint(old.job, "file:" + stops, false, SavepointFormatType.NATIVE)
            .get();
    damageOriginals(stops, stagingDirectories());

    goesOnWithTheRightState(next, savepoint);
    FileUtils.deleteDirectory(stops.toFile());
  }

  @Test
  void aStopDuringTheCompactionThatFollowsARescaleIsNoFailure() throws Exception {
    String checkpoint = old.checkpoint();
    old.cancel();
    Run next =
        candidate(
            3,
            Map.of(
                "state.backend.rocksdb.compaction.style",
                "LEVEL",
                "state.backend.rocksdb.options-factory",
                SlowDisk.class.getName()));
    next.caller.release(checkpoint, false);
    await().until(() -> next.lines().size() >= 2);
    Path stops = next.directory("stopDirectory");

    wide.stopWithSavepoint(next.job, "file:" + stops, false, SavepointFormatType.NATIVE).get();

    await().until(() -> wide.getJobStatus(next.job).get() == JobStatus.FINISHED);
    FileUtils.deleteDirectory(stops.toFile());
  }

  @Test
  void stagedFilesThatAreDamagedCutShortOrDeletedAreDownloaded() throws Exception {
    Run next = candidate(4, Map.of());
    stage(next);
    String checkpoint = old.checkpoint();
    old.cancel();

    List<Path> files = largeFiles(stagingDirectories().stream());
    assertThat(files).hasSizeGreaterThanOrEqualTo(4);
    for (int i = 0; i < files.size(); i++) {
      Path file = files.get(i);
      var modified = Files.getLastModifiedTime(file);
      switch (i % 4) {
        case 0 -> Files.delete(file);
        case 1 -> Files.write(file, new byte[100]);
        case 2 -> damage(file);
        default -> {
          damage(file);
          Files.setLastModifiedTime(file, modified);
        }
      }
    }

    goesOnWithTheRightState(next, checkpoint);
  }

  @Test
  void anErrorWithTheStagedFilesFallsBackToTheDownload() throws Exception {
    Run next = candidate(4, Map.of());
    stage(next);
    String checkpoint = old.checkpoint();
    old.cancel();
    // This passes for intact, and fails only when it is linked.
    for (Path file : largeFiles(stagingDirectories().stream())) {
      String source = Files.readAllLines(Path.of(file + ".receipt")).get(1);
      Files.delete(file);
      Files.createDirectory(file);
      writeReceipt(file, source);
    }

    goesOnWithTheRightState(next, checkpoint);
  }

  @Test
  void aReleaseTakesTheSlotsFromStagingThatCannotEnd() throws Exception {
    String checkpoint = old.checkpoint();
    old.cancel();
    Run other = candidate(1, Map.of());
    other.start(null);
    Run next = candidate(4, Map.of());
    Set<JobID> before = jobs();

    next.caller.call("stage", Json.object().set("run", old.described()));
    JobID staging =
        await()
            .until(
                () -> jobs().stream().filter(job -> !before.contains(job)).findAny(),
                Optional::isPresent)
            .orElseThrow();
    next.caller.release(checkpoint, false);

    await().until(() -> wide.getJobStatus(staging).get() == JobStatus.CANCELED);
    wide.cancelJob(other.job).get();
    goesOnWithTheRightState(next, checkpoint);
  }

  @Test
  void whatAKilledProcessOfThePodHasStagedIsDeleted() throws Exception {
    Path leftover = DISKS.resolve("baton-staged-" + System.getenv("HOSTNAME") + "_1_x");
    Path ofAnotherPod = Files.createDirectory(DISKS.resolve("baton-staged-another_1_x"));
    Path keptLately = Files.createDirectory(DISKS.resolve("baton-staged-another_1_kept"));
    Path keptLongAgo = Files.createDirectory(DISKS.resolve("baton-staged-gone_1_kept"));
    Path stagedLongAgo = Files.createDirectory(DISKS.resolve("baton-staged-gone_1_x"));
    Files.setLastModifiedTime(keptLongAgo, hoursAgo(2));
    Files.setLastModifiedTime(ofAnotherPod, hoursAgo(2));
    Files.setLastModifiedTime(stagedLongAgo, hoursAgo(25));
    Files.createFile(Files.createDirectory(leftover).resolve("file"));

    stage(candidate(1, Map.of()));

    assertThat(leftover).doesNotExist();
    assertThat(keptLongAgo).doesNotExist();
    assertThat(stagedLongAgo).doesNotExist();
    assertThat(ofAnotherPod).exists();
    assertThat(keptLately).exists();
  }

  @Test
  void stagedFilesThatNoTaskComesForAreDeleted() throws Exception {
    stage(candidate(1, Map.of()));
    assertThat(stagingDirectories()).isNotEmpty();

    for (Path directory : stagingDirectories()) {
      Files.setLastModifiedTime(directory, hoursAgo(2));
    }

    await().until(() -> stagingDirectories().isEmpty());
  }

  @Test
  void nothingIsStagedForAJobThatNeedsACanonicalSavepoint() throws Exception {
    Run next = candidate(1, Map.of("state.backend.rocksdb.timer-service.factory", "HEAP"));

    next.caller.call("stage", Json.object().put("canonical", true).set("run", old.described()));

    await().until(() -> next.caller.state().at("/staging/phase").asText().equals("DONE"));
    assertThat(next.caller.state().path("staging").hasNonNull("quickestStop")).isFalse();
    assertThat(next.caller.state().at("/graph/traits/heapTimers").asBoolean()).isTrue();
    assertThat(stagingDirectories()).isEmpty();
  }

  @Test
  void otherBackendsAreLeftAlone() throws Exception {
    assertThat(candidate(1, Map.of()).caller.state().hasNonNull("staging")).isTrue();
    assertThat(
            candidate(1, Map.of("state.backend.type", "hashmap"))
                .caller
                .state()
                .hasNonNull("staging"))
        .isFalse();
    assertThat(
            candidate(1, Map.of("state.backend.rocksdb.localdir", DISKS + "/a," + DISKS + "/b"))
                .caller
                .state()
                .hasNonNull("staging"))
        .isFalse();
    assertThat(
            candidate(1, Map.of("state.changelog.enabled", "true"))
                .caller
                .state()
                .hasNonNull("staging"))
        .isFalse();
  }

  @Test
  void aSpecThatTurnsStagingOffLeavesRocksDbAlone() throws Exception {
    Run run = new Run(attempt -> attempt.put("leavesBackend", true), OPTIONS);

    run.caller.awaitPhase("HOLDING");

    assertThat(run.caller.state().hasNonNull("staging")).isFalse();
  }

  private static FileTime hoursAgo(int hours) {
    return FileTime.from(Instant.now().minus(Duration.ofHours(hours)));
  }

  private static Set<JobID> jobs() {
    return wide.listJobs().join().stream().map(job -> job.getJobId()).collect(Collectors.toSet());
  }

  private static Run candidate(int parallelism, Map<String, String> more) throws IOException {
    return candidate(parallelism, more, attempt -> attempt);
  }

  private static Run candidate(
      int parallelism, Map<String, String> more, UnaryOperator<ObjectNode> change)
      throws IOException {
    Map<String, String> options = new HashMap<>(OPTIONS);
    options.put("parallelism.default", Integer.toString(parallelism));
    options.putAll(more);
    Run run =
        new Run(
            attempt ->
                change
                    .apply(attempt)
                    .put("entryClass", HeavyJob.class.getName())
                    .put("restPort", wide.getRestAddress().join().getPort())
                    .put("blobPort", wide.getClusterInformation().getBlobServerPort()),
            options);
    run.caller.awaitPhase("HOLDING");
    return run;
  }

  /** Asks for staging and for the checkpoints that it wants, as the operator does. */
  private JsonNode stage(Run next) throws Exception {
    next.caller.call("stage", Json.object().set("run", old.described()));
    int taken = 0;
    while (true) {
      JsonNode staging = awaitEndOrRequest(next, taken);
      if (staging.path("phase").asText().equals("DONE")) {
        assertThat(taken).isPositive();
        assertThat(staging.path("stagedBytes").asLong()).isGreaterThan(45L << 20);
        return staging;
      }
      taken = staging.path("wantedCheckpoint").asInt();
      old.checkpoint();
    }
  }

  /** Waits until staging is done, or asks for a checkpoint beyond those that were taken. */
  private static JsonNode awaitEndOrRequest(Run next, int taken) {
    return await()
        .until(
            () -> next.caller.state().path("staging"),
            now ->
                now.path("phase").asText().equals("DONE")
                    || now.path("wantedCheckpoint").asInt() > taken);
  }

  private void goesOnFromTheStagedFiles(Run next) throws Exception {
    String checkpoint = old.checkpoint();
    old.cancel();
    damageOriginals(old.directory("checkpointDirectory"), stagingDirectories());
    goesOnWithTheRightState(next, checkpoint);
  }

  /** Two ends of a pass mean that every key has been read, and a checkpoint that it can go on. */
  private static void goesOnWithTheRightState(Run next, String snapshot) throws Exception {
    next.caller.release(snapshot, false);
    next.caller.awaitPhase("SUBMITTED");
    await()
        .until(
            () ->
                next.lines().size() >= 3
                    || wide.getJobStatus(next.job).get().isGloballyTerminalState());
    assertThat(wide.getJobStatus(next.job).get()).isEqualTo(JobStatus.RUNNING);
    assertThat(next.counts().get(0)).isPositive();
    checkpointOnWideCluster(next);
    wide.cancelJob(next.job).get();
    next.awaitArchive();
    FileUtils.deleteDirectory(next.directory("checkpointDirectory").toFile());
  }

  private static String checkpointOnWideCluster(Run run) {
    return await()
        .ignoreExceptions()
        .until(() -> wide.triggerCheckpoint(run.job).get(), Objects::nonNull);
  }

  private static void writeReceipt(Path file, String source) throws IOException {
    Files.writeString(
        Path.of(file + ".receipt"),
        Files.size(file) + " " + Files.getAttribute(file, "unix:ctime") + "\n" + source);
  }

  /** Damages those files of a snapshot that have a copy in one of the directories. */
  private static void damageOriginals(Path snapshot, List<Path> copies) throws IOException {
    Set<Long> sizes =
        largeFiles(copies.stream()).stream()
            .map(file -> file.toFile().length())
            .collect(Collectors.toSet());
    List<Path> originals =
        largeFiles(Stream.of(snapshot)).stream()
            .filter(file -> sizes.contains(file.toFile().length()))
            .toList();
    assertThat(originals).isNotEmpty();
    for (Path file : originals) {
      damage(file);
    }
  }

  private static void damage(Path file) throws IOException {
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
      open.write(new byte[(int) (open.length() / 2)]);
    }
  }

  private static List<Path> largeFiles(Stream<Path> directories) {
    return directories
        .flatMap(
            directory -> {
              try {
                return FileUtils.listFilesInDirectory(directory, file -> true).stream();
              } catch (IOException e) {
                throw new IllegalStateException(e);
              }
            })
        .filter(file -> file.toFile().length() > 4 << 20)
        .toList();
  }

  private static List<Path> stagingDirectories() throws IOException {
    return directories(name -> !name.endsWith("_kept"));
  }

  private static List<Path> keptDirectories() throws IOException {
    return directories(name -> name.endsWith("_kept"));
  }

  private static List<Path> directories(Predicate<String> named) throws IOException {
    try (Stream<Path> directories = Files.list(DISKS)) {
      return directories
          .filter(directory -> directory.getFileName().toString().startsWith("baton-staged-"))
          .filter(directory -> named.test(directory.getFileName().toString()))
          .toList();
    }
  }
}
