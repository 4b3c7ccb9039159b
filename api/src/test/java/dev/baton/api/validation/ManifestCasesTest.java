package dev.baton.api.validation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.Specs;
import dev.baton.api.config.Defaults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the manifests under {@code invalid/} and {@code warned/}. Each begins with {@code # expect:}
 * lines, whose text must be in the reply whether the webhook or the schema gives it.
 */
class ManifestCasesTest {
  private static final String EXPECT = "# expect: ";

  /** The password in every manifest that has one. */
  private static final String PASSWORD = "hunter2";

  /** Java never sees an unknown enum value; {@code CrdTest} covers the schema's list. */
  private static final Set<String> FOR_THE_SCHEMA =
      Set.of("upgrade-mode-unknown.yaml", "job-state-unknown.yaml");

  static List<Path> invalid() throws IOException {
    return manifests("invalid");
  }

  static List<Path> warned() throws IOException {
    return manifests("warned");
  }

  @ParameterizedTest
  @MethodSource("invalid")
  void isRefused(Path manifest) throws IOException {
    assertSays(manifest, validate(manifest).errors());
  }

  @ParameterizedTest
  @MethodSource("warned")
  void isAdmittedWithOneWarning(Path manifest) throws IOException {
    Findings findings = validate(manifest);
    assertThat(findings.errors()).isEmpty();
    assertThat(findings.warnings()).hasSize(1);
    assertSays(manifest, findings.warnings());
  }

  private static void assertSays(Path manifest, List<Finding> findings) throws IOException {
    List<String> expected =
        Files.readAllLines(manifest).stream()
            .takeWhile(line -> line.startsWith(EXPECT))
            .map(line -> line.substring(EXPECT.length()))
            .toList();
    assertThat(expected).isNotEmpty();
    assertThat(findings)
        .as("each mistake is reported once")
        .hasSizeLessThanOrEqualTo(expected.size());
    assertThat(findings.toString()).contains(expected);
  }

  private static Findings validate(Path manifest) throws IOException {
    JsonNode resource = Specs.yaml(Files.readString(manifest));
    Findings findings =
        Validator.validate(
            resource.at("/metadata/name").asText(),
            Specs.read(resource.get("spec")),
            Defaults.NONE);
    assertThat(findings.toString()).doesNotContain(PASSWORD);
    return findings;
  }

  private static List<Path> manifests(String directory) throws IOException {
    try (Stream<Path> files = Files.list(Path.of("src/test/resources", directory))) {
      return files
          .filter(file -> !FOR_THE_SCHEMA.contains(file.getFileName().toString()))
          .sorted()
          .toList();
    }
  }
}
