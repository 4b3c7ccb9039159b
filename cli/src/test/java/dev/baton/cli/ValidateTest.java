package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ValidateTest {
  @TempDir Path directory;

  static Stream<Path> refusedByTheWebhook() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("../api/src/test/resources/invalid"))) {
      return files.sorted().toList().stream();
    }
  }

  @ParameterizedTest
  @MethodSource
  void refusedByTheWebhook(Path file) {
    Invocation result = Invocation.of("validate", "-f", file.toString());

    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.out()).contains("is invalid", "  error: ");
  }

  @Test
  void theExamplesPassEvenStrictly() {
    Invocation result = Invocation.of("validate", "--strict", "-f", "../examples");

    assertThat(result.exitCode()).as(result.out()).isZero();
    assertThat(result.out())
        .contains(
            "flinkdeployment/ledger is valid",
            "flinksessionjob/",
            "flinkstatesnapshot/first is valid");
  }

  @Test
  void namesWhatOnlyTheApiServerWouldRefuse() throws IOException {
    String manifest =
        Files.readString(Path.of("../examples/ledger-2.2.yaml"))
            .replace("upgradeMode:", "upgradMode:")
            .replace("parallelism: 2", "parallelism: \"2\"");

    JsonNode verdict =
        Invocation.onText(directory, "validate", manifest, "-o", "json")
            .documents()
            .get(0)
            .at("/items/0");

    assertThat(verdict.path("errors").valueStream().map(JsonNode::asText))
        .containsExactly(
            "spec.job.upgradMode: is not a field; check its spelling and its indentation",
            "spec.job.parallelism: must be a whole number, without quotes");
  }

  @Test
  void aRunThatChecksNothingFails() throws IOException {
    assertThat(Invocation.onText(directory, "validate", "# empty\n").exitCode()).isEqualTo(1);
    assertThat(Invocation.of("validate", "-f", "absent.yaml").err())
        .isEqualTo("error: absent.yaml does not exist\n");
  }

  @Test
  void brokenYamlIsLocatedAndNotQuoted() throws IOException {
    assertThat(Invocation.onText(directory, "validate", "a: 1\npassword: hunter2: x\n").err())
        .contains("line 2")
        .doesNotContain("hunter2");
  }
}
