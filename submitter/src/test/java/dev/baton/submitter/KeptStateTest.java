package dev.baton.submitter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.submitter.attempt.Json;
import dev.baton.submitter.storage.AttemptRecords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a job gets, and what is found of it, when its spec makes no choice. */
class KeptStateTest {
  private final String name = UUID.randomUUID().toString();

  @AfterEach
  void end() {
    Run.endAll();
  }

  @Test
  void aJobThatKeepsStateTakesCheckpointsEvenIfMainTurnsThemOff() throws Exception {
    assertThat(periodic(false)).isFalse();
    assertThat(periodic(true)).isTrue();
    assertThat(periodic(true, "checkpoints=off")).isTrue();
  }

  @Test
  void aRestorePathOfTheProgramsOwnIsRefusedUnlessTheSpecNamesIt() throws Exception {
    Map<String, String> options = Map.of("execution.savepoint.path", "file:/own");

    assertThat(new Run(attempt -> {}, options).caller.awaitFailure("PROGRAM"))
        .contains("file:/own", "spec.job.initialSavepointPath");
    new Run(attempt -> attempt.put("initialPath", "file:/own"), options)
        .caller.awaitPhase("HOLDING");
  }

  @Test
  void aSuccessorFindsARequestedSavepointAndLearnsWhereAndHowItsPredecessorRan() throws Exception {
    Run first = resource("first", "here");
    first.caller.call(
        "release",
        Json.object().put("pod", Caller.POD).set("lineage", Json.object().put("program", "p")));
    first.caller.awaitPhase("SUBMITTED");
    first.checkpoint();
    String savepoint = first.savepoint(first.directory("stopDirectory").getParent());

    JsonNode elsewhere = predecessors(resource("second", "there"));
    first.cancel();
    JsonNode here = predecessors(resource("third", "here"));

    assertThat(
            elsewhere.at("/predecessor/local").asBoolean()
                || elsewhere.at("/predecessor/ended").asBoolean())
        .isFalse();
    assertThat(
            here.at("/predecessor/local").asBoolean() && here.at("/predecessor/ended").asBoolean())
        .isTrue();
    assertThat(here.at("/predecessor/lineage/program").asText()).isEqualTo("p");
    assertThat(here.at("/snapshot/path").asText()).isEqualTo(savepoint);
  }

  @Test
  void twoHistoriesOfWhichNeitherLookedForTheOtherAreBothNamed() throws Exception {
    for (String uid : List.of("first", "second")) {
      Run run = resource(uid, "here").start(null);
      run.checkpoint();
      run.cancel();
    }

    JsonNode answer = predecessors(resource("third", "here"));

    assertThat(answer.path("candidates")).hasSize(2);
    assertThat(answer.path("snapshot").isNull()).isTrue();
  }

  @Test
  void aJobElsewhereThatIsStoppedForItsNextRunHasNotEnded() throws Exception {
    resource("first", "there").start(null).stop();
    assertThat(predecessors(resource("second", "here")).at("/predecessor/ended").asBoolean())
        .isTrue();

    resource("first", "there", attempt -> attempt.put("number", 99));

    assertThat(predecessors(resource("third", "here")).at("/predecessor/ended").asBoolean(true))
        .isFalse();
  }

  @Test
  void theSavepointOfAnOlderPredecessorMayBeGone() throws Exception {
    String savepoint = resource("first", "here").start(null).stop();
    Run second = resource("second", "here").start(savepoint);
    String checkpoint = second.checkpoint();
    second.cancel();
    FileUtils.deleteDirectory(Run.local(savepoint).toFile());

    assertThat(predecessors(resource("third", "here")).at("/snapshot/path").asText())
        .isEqualTo(checkpoint);
  }

  @Test
  void aPredecessorsStateIsFoundOrNamedWhenItsRecordsExpire() throws Exception {
    Path base = Files.createTempDirectory(Flink.INSTANCE.root, "expiring");
    Map<String, String> options =
        Map.of(
            "execution.checkpointing.dir", "file:" + base + "/checkpoints",
            "execution.checkpointing.savepoint-dir", "file:" + base + "/savepoints");
    Run first = new Run(attempt -> attempt.put("uid", "first"), options);
    first.caller.awaitPhase("HOLDING");
    String savepoint = first.start(null).stop();
    Run second = new Run(attempt -> attempt.put("uid", "second"), options);
    second.caller.awaitPhase("HOLDING");
    Run third = new Run(attempt -> attempt.put("uid", "third"), options);
    third.caller.awaitPhase("HOLDING");

    Files.delete(first.directory("checkpointDirectory").resolve(AttemptRecords.ATTEMPT_FILE));
    assertThat(predecessors(second).at("/snapshot/path").asText()).isEqualTo(savepoint);

    Files.delete(first.directory("checkpointDirectory").resolve(AttemptRecords.RELEASE_FILE));
    assertThat(predecessors(third).path("candidates").toString()).contains(savepoint);
  }

  @Test
  void withoutAnArchiveOnlyACheckpointShowsThatABoundedJobDidNotFinish() throws Exception {
    Run first = resource("first", "here").start(null);
    Path record = first.directory("checkpointDirectory").resolve(AttemptRecords.ATTEMPT_FILE);
    Path checkpoint = Run.local(first.checkpoint());
    first.cancel();
    ObjectNode attempt = (ObjectNode) Json.parse(Files.readAllBytes(record));
    Files.write(record, Json.bytes(attempt.putNull("archiveDirectory")));
    String fact = "/predecessor/mayHaveFinished";
    assertThat(predecessors(resource("second", "here")).at(fact).asBoolean(true)).isFalse();

    FileUtils.deleteDirectory(checkpoint.toFile());

    assertThat(predecessors(resource("third", "here")).at(fact).asBoolean()).isTrue();
  }

  @Test
  void aSessionJobThatItsResourceLeftRunningIsCancelled() throws Exception {
    Run first = resource("first", "here").start(null);
    String checkpoint = first.checkpoint();

    JsonNode answer = predecessors(resource("second", "here"));

    assertThat(Flink.INSTANCE.jobs()).containsEntry(first.job, JobStatus.CANCELED);
    assertThat(answer.at("/snapshot/path").asText()).isEqualTo(checkpoint);
  }

  private static boolean periodic(boolean keepsState, String... args) throws IOException {
    return new Run(attempt -> attempt.put("keepsState", keepsState), Map.of(), args)
        .caller
        .awaitPhase("HOLDING")
        .at("/graph/periodicCheckpoints")
        .asBoolean();
  }

  private Run resource(String uid, String kubernetesClusterIds) throws IOException {
    return resource(uid, kubernetesClusterIds, attempt -> {});
  }

  private Run resource(String uid, String kubernetesClusterIds, Consumer<ObjectNode> change)
      throws IOException {
    Run run =
        new Run(
            change.andThen(
                attempt ->
                    attempt
                        .put("name", name)
                        .put("uid", name + "-" + uid)
                        .put("sharedCluster", true)
                        .putArray("kubernetes")
                        .add(kubernetesClusterIds)),
            Map.of(),
            "records=1000000");
    run.caller.awaitPhase("HOLDING");
    return run;
  }

  private static JsonNode predecessors(Run run) throws Exception {
    run.caller.call("search", Json.object().put("id", "stored").put("scope", "PREDECESSORS"));
    return run.caller.awaitAnswer("stored");
  }
}
