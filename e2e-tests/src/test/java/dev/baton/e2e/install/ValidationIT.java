package dev.baton.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.Core;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Outcome;
import dev.baton.e2e.harness.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a user sees from {@code kubectl apply}. These are dry runs, so no job starts. */
@Core
class ValidationIT {
  private static final Path CASES = Cluster.ROOT.resolve("api/src/test/resources");
  private static final String EXPECT = "# expect: ";
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  @RegisterExtension static final Sandbox sandbox = new Sandbox();

  static List<Named<String>> invalid() throws IOException {
    List<Named<String>> manifests = manifestsIn(CASES.resolve("invalid"));
    assertThat(manifests).hasSizeGreaterThanOrEqualTo(40);
    return manifests;
  }

  static List<Named<String>> warned() throws IOException {
    return manifestsIn(CASES.resolve("warned"));
  }

  static List<Named<String>> examples() throws IOException {
    return manifestsIn(Cluster.ROOT.resolve("examples")).stream()
        .filter(example -> example.getName().matches("ledger-.*"))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("invalid")
  void refusesAndSaysWhy(String manifest) {
    Outcome outcome = apply(manifest);

    assertThat(outcome.succeeded()).as("admitted").isFalse();
    assertThat(outcome.err()).contains(expectations(manifest));
  }

  @ParameterizedTest
  @MethodSource("warned")
  void admitsWithAWarning(String manifest) {
    Outcome outcome = apply(manifest);

    outcome.require();
    assertThat(outcome.err()).startsWith("Warning: ").contains(expectations(manifest));
  }

  @Test
  void oneReplyListsEveryProblem() {
    Manifest manifest =
        Manifest.parse(example())
            .without("/spec/image")
            .with("/spec/taskManager/resource/memory", "lots")
            .option("execution.checkpointing.interval", "soon");

    assertThat(apply(manifest.toString()).err())
        .contains("spec.image", "spec.taskManager.resource.memory", "lots", "soon");
  }

  @ParameterizedTest
  @MethodSource("examples")
  void anExampleMeansTheSameHoweverItIsSaved(String example) throws IOException {
    JsonNode tree = Cluster.yaml(example);
    String windows = example.replace("\n", "\r\n");
    String allQuoted = new YAMLMapper().writeValueAsString(tree);
    Outcome original = apply(example);
    JsonNode spec = Cluster.yaml(original.require()).required("spec");

    for (String saved :
        List.of(
            windows,
            BYTE_ORDER_MARK + example,
            BYTE_ORDER_MARK + windows,
            allQuoted,
            allQuoted.replaceAll("(?m)\"([^\"'\\\\\\n]*)\"$", "'$1'"),
            tree.toPrettyString(),
            BYTE_ORDER_MARK + tree.toPrettyString().replace("\n", "\r\n"))) {
      Outcome outcome = apply(saved);
      assertThat(Cluster.yaml(outcome.require()).path("spec")).as(saved).isEqualTo(spec);
      assertThat(outcome.err()).as("warnings").isEqualTo(original.err());
    }
  }

  static String example() {
    return read(Cluster.ROOT.resolve("examples/ledger-2.2.yaml"));
  }

  private static Outcome apply(String manifest) {
    return sandbox.applyYaml(manifest, "--dry-run=server", "--output=json");
  }

  private static List<String> expectations(String manifest) {
    List<String> fragments =
        manifest
            .lines()
            .filter(line -> line.startsWith(EXPECT))
            .map(line -> line.substring(EXPECT.length()))
            .toList();
    assertThat(fragments).as("lines that begin with " + EXPECT).isNotEmpty();
    return fragments;
  }

  private static List<Named<String>> manifestsIn(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .filter(file -> file.toString().endsWith(".yaml"))
          .sorted()
          .map(file -> Named.of(file.getFileName().toString(), read(file)))
          .toList();
    }
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
