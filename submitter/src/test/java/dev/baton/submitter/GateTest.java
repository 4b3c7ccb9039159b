package dev.baton.submitter;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GateTest {
  private static final Flink FLINK = Flink.INSTANCE;

  @AfterEach
  void endRuns() {
    Run.endAll();
  }

  @Test
  void holdsTheGraphWithoutACluster() throws Exception {
    Run run =
        new Run(
            attempt -> attempt.put("restPort", 1),
            Map.of("execution.checkpointing.timeout", "42 s"));

    JsonNode graph = run.caller.awaitPhase("HOLDING").path("graph");

    assertThat(graph.path("streaming").asBoolean()).isTrue();
    assertThat(graph.path("periodicCheckpoints").asBoolean()).isFalse();
    assertThat(graph.path("checkpointTimeoutMillis").asLong()).isEqualTo(42_000);
    assertThat(graph.path("slots").asInt()).isEqualTo(2);
    assertThat(run.directory("checkpointDirectory"))
        .isEqualTo(FLINK.root.resolve("checkpoints/" + run.job));
    assertThat(run.directory("stopDirectory"))
        .isEqualTo(FLINK.root.resolve("savepoints/baton-" + run.job));
    for (String directory : List.of("checkpointDirectory", "stopDirectory")) {
      assertThat(run.directory(directory).resolve("baton-attempt.json"))
          .content()
          .contains("\"format\":1", "\"uid\":\"uid-1\"", "\"number\":7", run.job.toHexString());
    }
  }

  @Test
  void handsOverWithoutLosingOrRepeatingARecord() throws Exception {
    Run old = Run.holding().start(null);
    Run next =
        new Run(
            attempt -> attempt.put("ranBefore", true),
            Map.of(),
            "execution.state-recovery.path=file:/stale",
            "$internal.pipeline.job-id=" + new JobID(),
            "execution.target=local");
    next.caller.awaitPhase("HOLDING");
    assertThat(FLINK.jobs()).doesNotContainKey(next.job);

    String savepoint = old.stop();
    JsonNode answer = next.caller.search(old.described(), null);
    next.start(answer.at("/snapshot/path").asText());

    assertThat(answer.at("/snapshot/path").asText()).isEqualTo(savepoint);
    assertThat(answer.at("/snapshot/savepoint").asBoolean()).isTrue();
    assertThat(answer.path("unmatched")).isEmpty();
    assertThat(answer.path("conflicts")).isEmpty();
    assertThat(next.counts().get(0)).isEqualTo(old.counts().size() + 1);
    assertThat(FLINK.jobs()).containsEntry(next.job, JobStatus.RUNNING);
    assertThat(FLINK.cluster.getArchivedExecutionGraph(next.job).get().getJobName())
        .isEqualTo("orders");
    assertThat(next.directory("checkpointDirectory").resolve("baton-release.json"))
        .content()
        .contains(savepoint);
    assertThat(next.caller.state().path("warnings").toString()).contains("restore path");
  }

  @Test
  void aRepeatedReleaseSendsNothing() throws Exception {
    AtomicInteger submissions = new AtomicInteger();
    HttpServer silent =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    silent.createContext(
        "/v1/jobs",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          submissions.incrementAndGet();
          exchange.close();
        });
    silent.start();
    try {
      Run run =
          new Run(attempt -> attempt.put("restPort", silent.getAddress().getPort()), Map.of());
      run.caller.awaitPhase("HOLDING");

      run.caller.release(null, false);
      run.caller.release(null, false);
      run.caller.awaitFailure("SUBMISSION");

      assertThat(run.caller.release(null, false).path("phase").asText()).isEqualTo("FAILED");
      assertThat(submissions).hasValue(1);
    } finally {
      silent.stop(0);
    }
  }

  @Test
  void anAttemptThatAnotherPodReleasedIsNotSubmitted() throws Exception {
    Run run = Run.holding();
    Files.writeString(run.directory("checkpointDirectory").resolve("baton-release.json"), "{}");

    run.caller.release(null, false);

    assertThat(run.caller.awaitFailure("STORAGE")).contains("baton-release.json");
    assertThat(FLINK.jobs()).doesNotContainKey(run.job);
  }

  @Test
  void refusesWrongTokensPodsAndBodies() throws Exception {
    Caller caller = Run.holding().caller;
    String release = "{\"pod\":\"" + Caller.POD + "\"}";

    assertThat(caller.send("state", null, null).statusCode()).isEqualTo(401);
    assertThat(caller.send("release", "wrong", release).statusCode()).isEqualTo(401);
    assertThat(caller.statusOf("release", "{\"pod\":\"another\"}")).isEqualTo(409);
    assertThat(caller.statusOf("release", "{")).isEqualTo(400);
    assertThat(caller.statusOf("release", "")).isEqualTo(400);
    assertThat(caller.statusOf("warm-up", "{\"slots\":-1}")).isEqualTo(400);
    assertThat(caller.state().path("phase").asText()).isEqualTo("HOLDING");
  }

  @Test
  void answersButRefusesAReleaseWhileMainIsBusy() throws Exception {
    Path signal = FLINK.root.resolve("go-on");
    Caller caller = Run.of("waitFor=" + signal).caller;

    assertThat(caller.statusOf("release", "{\"pod\":\"" + Caller.POD + "\"}")).isEqualTo(409);
    assertThat(caller.search(null, null).path("error").isNull()).isTrue();
    assertThat(caller.state().path("phase").asText()).isEqualTo("BUILDING");

    Files.createFile(signal);
    caller.awaitPhase("HOLDING");
  }

  @Test
  void theJobLoadsItsOwnClassesFirstAndFindsUsrlibAndAddedJars() throws Exception {
    Path added = Programs.libraryJar(FLINK.root.resolve("added"), "Added");

    Run run =
        Run.holding("load=example.InUsrlib,example.Added", "pipeline.jars=" + added.toUri())
            .start(null);

    assertThat(run.lines().get(0))
        .isEqualTo("1 main:bundled task:bundled from:" + FLINK.jar.toUri().getRawPath());
  }

  @Test
  void theCheckpointsLieWhereMainPutsThemAndOutliveACancel() throws Exception {
    Path moved = FLINK.root.resolve("moved");
    Run run =
        Run.holding(
                "execution.checkpointing.dir=file:" + moved,
                "execution.checkpointing.externalized-checkpoint-retention=DELETE_ON_CANCELLATION")
            .start(null);

    Path checkpoint = Run.local(run.checkpoint());
    run.cancel();

    assertThat(run.directory("checkpointDirectory"))
        .isEqualTo(moved.resolve(run.job.toHexString()));
    assertThat(checkpoint).hasParent(run.directory("checkpointDirectory"));
    assertThat(checkpoint.resolve("_metadata")).exists();
  }

  @Test
  void reportsTheRootCauseAndTheUsersFrameOfAThrowingMain() throws Exception {
    Run run =
        new Run(
            attempt -> {},
            Map.of("db.password", "hunter2hunter2"),
            "throw=no login with hunter2hunter2" + "!".repeat(10_000));

    assertThat(run.caller.awaitFailure("PROGRAM"))
        .startsWith(
            "java.lang.IllegalStateException: cannot start; caused by java.io.IOException: no login with ******")
        .contains("at example.CountingJob.main(CountingJob.java:")
        .doesNotContain("hunter2")
        .hasSizeLessThanOrEqualTo(2000);
  }

  @Test
  void namesWhatKeepsAProgramFromTheGate() throws Exception {
    assertThat(Run.of("return=true").caller.awaitFailure("PROGRAM"))
        .contains("returned without executing");
    assertThat(Run.of("pipeline.max-parallelism=1").caller.awaitFailure("PROGRAM"))
        .containsIgnoringCase("max")
        .contains("parallelism");
    assertThat(
            new Run(attempt -> {}, Map.of("execution.checkpointing.create-subdir", "false"))
                .caller.awaitFailure("PROGRAM"))
        .contains("create-subdir must be true");
    assertThat(
            new Run(attempt -> attempt.put("jar", "/absent.jar"), Map.of())
                .caller.awaitFailure("PROGRAM"))
        .contains("/absent.jar", "spec.job.jarURI");
    assertThat(
            new Run(attempt -> attempt.put("entryClass", "example.Absent"), Map.of())
                .caller.awaitFailure("PROGRAM"))
        .contains("example.Absent", "not found");
  }

  @Test
  void storageThatCannotBeWrittenFailsBeforeTheGate() throws Exception {
    assertThat(
            Run.of("execution.checkpointing.dir=file:" + FLINK.jar + "/below-a-file")
                .caller
                .awaitFailure("STORAGE"))
        .contains("below-a-file");
    assertThat(
            Run.of("execution.checkpointing.dir=nowhere://bucket/x").caller.awaitFailure("STORAGE"))
        .contains("nowhere");
  }

  @Test
  void runsABatchJob() throws Exception {
    Run run = Run.holding("records=3", "execution.runtime-mode=BATCH");
    JsonNode graph = run.caller.state().path("graph");

    run.start(null).awaitArchive();

    assertThat(graph.path("streaming").asBoolean()).isFalse();
    assertThat(graph.path("slots").asInt()).isEqualTo(1);
    assertThat(run.counts()).containsExactly(1L, 2L, 3L);
  }
}
