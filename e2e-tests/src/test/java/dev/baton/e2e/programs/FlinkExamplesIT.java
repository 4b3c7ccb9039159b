package dev.baton.e2e.programs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Image;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Slow;
import dev.baton.e2e.harness.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Flink's own streaming examples, as they are released, through an upgrade with their state. */
@Full
@Slow
class FlinkExamplesIT {
  private static final int WORDS = 50;

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  /** With --async-state its main() chooses ForSt, which the spec says nothing of. */
  @ParameterizedTest
  @CsvSource({"V1_20, last-state, --execution-mode STREAMING", "V2_3, savepoint, --async-state"})
  void wordCountCommitsEachCountOnceThroughTheFileSink(Flink flink, String mode, String flags)
      throws IOException {
    Path input = sandbox.directory("test/example/input");
    String args = "--input /test/example/input --discovery-interval 1s " + flags;
    Manifest manifest = example(flink, "wordcount.WordCount", args).upgradeMode(mode);
    addWords(input.resolve("first"));
    DeployedJob job = sandbox.apply(manifest);
    job.awaitReady("Running");
    Await.until("the first words are counted", () -> output(".*").size() == WORDS);

    upgrade(job, manifest);
    addWords(input.resolve("second"));

    Await.until("all counts are committed", () -> output("part-.*").size() >= 2 * WORDS);
    assertThat(output(".*"))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.rangeClosed(1, 2 * WORDS).mapToObj(count -> "(word," + count + ")").toList());
  }

  /** Their input is random, so Flink's own account of the restore must do. */
  @ParameterizedTest
  @CsvSource({
    "V2_3, windowing.TopSpeedWindowing, --execution-mode STREAMING",
    "V1_20, statemachine.StateMachineExample, --error-rate 0.5 --rps 20"
  })
  void anExampleWithARandomInputGoesOnWriting(Flink flink, String name, String args) {
    Manifest manifest = example(flink, name, args);
    DeployedJob job = sandbox.apply(manifest);
    job.awaitReady("Running");
    Await.until("it writes", () -> !output(".*").isEmpty());

    Status upgraded = upgrade(job, manifest);

    assertThat(
            Cluster.yaml(job.rest("/jobs/" + upgraded.jobId() + "/checkpoints"))
                .at("/latest/restored/external_path")
                .asText())
        .isEqualTo(upgraded.restoredFrom())
        .contains("savepoint-");
    int written = output(".*").size();
    Await.until("it writes again", () -> output(".*").size() > written);
  }

  private Manifest example(Flink flink, String name, String args) {
    String release = flink.line() + ".0";
    sandbox.directory("test/example/output");
    return sandbox
        .manifest("example", flink)
        .image(
            Image.load(
                "flink-examples:" + flink.line(),
                flink.base(),
                image -> image.flinkJar("flink-examples-streaming:" + release, "/opt/examples")))
        .with(
            "/spec/job/jarURI",
            "local:///opt/examples/flink-examples-streaming-" + release + ".jar")
        .with("/spec/job/entryClass", "org.apache.flink.streaming.examples." + name)
        .with("/spec/job/args", (args + " --output /test/example/output").split(" "))
        .with("/spec/taskManager/resource/memory", "1280m");
  }

  private Status upgrade(DeployedJob job, Manifest manifest) {
    String old = job.status().jobId();
    sandbox.apply(manifest.option("pipeline.name", "upgraded"));
    return job.await("the upgrade", status -> status.is("Ready") && !status.jobId().equals(old));
  }

  /** The source skips a name that begins with a dot, so it never sees half of the file. */
  private static void addWords(Path file) throws IOException {
    Files.move(Files.writeString(file.resolveSibling(".next"), "word\n".repeat(WORDS)), file);
  }

  /** The lines of the sink's files whose names match. Those not yet committed begin with a dot. */
  private List<String> output(String names) {
    // A file may be renamed at any moment, and the next poll reads it under its new name.
    return Cluster.run(
            "find",
            sandbox.directory("test/example/output").toString(),
            "-type",
            "f",
            "-regex",
            ".*/" + names,
            "-exec",
            "cat",
            "{}",
            "+")
        .out()
        .lines()
        .toList();
  }
}
