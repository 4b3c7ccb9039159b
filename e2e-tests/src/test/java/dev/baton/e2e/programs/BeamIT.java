package dev.baton.e2e.programs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Image;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A pipeline on Apache Beam's Flink runner. */
@Full
class BeamIT {
  private static final String FILE = "/test/beam/sums";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void isUpgradedWithItsState() throws IOException {
    Manifest manifest =
        sandbox
            .manifest("beam", Flink.V1_20)
            .image(
                Image.load(
                    "beam-job:1.20",
                    Flink.V1_20.base(),
                    image -> image.module("beam-job", Flink.USRLIB)))
            .with("/spec/job/jarURI", "local://" + Flink.USRLIB + "/beam-job.jar")
            .with("/spec/job/entryClass", "dev.baton.beam.SumPipeline")
            .with("/spec/taskManager/resource/memory", "1280m");

    for (String label : List.of("v1", "v2")) {
      sandbox.apply(manifest.with("/spec/job/args", List.of(FILE, label))).awaitReady("Running");
      Await.until(
          "records from " + label,
          () -> lines().stream().filter(line -> line.startsWith(label)).count() > 20);
    }

    List<String> lines = lines();
    assertThat(lines.stream().map(line -> line.substring("v1 ".length())))
        .containsExactlyElementsOf(
            IntStream.rangeClosed(1, lines.size())
                .mapToObj(number -> number + " " + number * (number + 1L) / 2)
                .toList());
  }

  private List<String> lines() throws IOException {
    Path file = sandbox.directory("test/beam").resolve("sums");
    return Files.exists(file) ? Files.readAllLines(file) : List.of();
  }
}
