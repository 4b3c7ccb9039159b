package dev.baton.cli;

import static dev.baton.cli.Invocation.yaml;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.baton.cli.manifest.YamlText;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected values are those that kubectl 1.34 gives. */
class ReadingTest {
  private static final String SNAPSHOT =
      """
      apiVersion: flink.baton.dev/v1beta1
      kind: FlinkStateSnapshot
      metadata: {name: first}
      spec:
        jobReference: {name: orders}
        savepoint: {}
      """;
  private static final String VALID = "flinkstatesnapshot/first is valid\n";

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          [y, N, on, Off, yES, ~, nULL]                       => [true,false,true,false,"yES",null,"nULL"]
          [0o17, 017, 089, 0b11, 0X1f, -0x1f, 1_000, 0x]      => [15,15,89,3,31,-31,1000,"0x"]
          [1e3, 2.0, 1., +.5, 1_0.5, 1e400, 1e-400, _1]       => [1000,2,1,0.5,10.5,"1e400",0,"_1"]
          [12:30, 2026-01-01, =, <<, "1"]                     => ["12:30","2026-01-01","=","<<","1"]
          [!!str 1, !!int '3', !own 12, !!binary aGk=]        => ["1",3,"12","hi"]
          {1: a, y: b, 1.20: c, 0x10: d}                      => {"1":"a","true":"b","1.2":"c","16":"d"}
          {m: {a: 1}, m: {b: 2}}                              => {"m":{"b":2}}
          {a: 2, <<: {a: 1, c: 1}, c: 2}                      => {"a":1,"c":2}
          {<<: [{a: 1}, {a: 3, d: 3}]}                        => {"a":1,"d":3}
          [&a 1, &a 2, *a, "it\\'s", 'a\\']                   => [1,2,2,"it's","a\\\\"]
          """)
  void valuesMeanWhatTheyMeanToKubectl(String text, String json) {
    assertThat(yaml("value: " + text).path("value")).hasToString(json);
  }

  @Test
  void textThatIsWrittenReadsBackAsText() {
    var texts = JsonNodeFactory.instance.arrayNode();
    List.of("y", "0o17", "089", "0X1f", "1_0.5", "1e3", "", "~", ".inf", "<<", "a\n---\nb\n\n")
        .forEach(texts::add);
    JsonNode document = JsonNodeFactory.instance.objectNode().put("<<", "n").set("on", texts);

    assertThat(yaml(YamlText.write(document))).isEqualTo(document);
  }

  @Test
  void tabsMayStandBetweenTokensAndStayInText() {
    assertThat(yaml("a:\t\"😀\tx\"\t# c\nb: [\n\t1,\t2]\t\nc: |\n  d:\te"))
        .hasToString("{\"a\":\"😀\\tx\",\"b\":[1,2],\"c\":\"d:\\te\\n\"}");
    assertThatThrownBy(() -> yaml("a:\n\tb: 1")).hasMessageContaining("line 2");
  }

  @Test
  void aRepeatedKeyDrawsAWarning() throws IOException {
    String twice = "---\n" + SNAPSHOT + "  jobReference: {name: refunds}\n";

    Invocation result = Invocation.onText(directory, "validate", twice);

    assertThat(result.exitCode()).isZero();
    assertThat(result.out())
        .startsWith(VALID)
        .contains("warning: spec.jobReference: is given again in line 8, and only the last counts");
    assertThat(Invocation.onText(directory, "validate", twice, "--strict").exitCode()).isOne();
    assertThat(
            Invocation.onText(
                directory, "convert", twice.replace("flink.baton.dev", "flink.apache.org")))
        .satisfies(
            converted -> {
              assertThat(converted.out()).contains("refunds").doesNotContain("orders");
              assertThat(converted.err()).contains("spec.jobReference: is given again");
            });
  }

  @Test
  void inAListOfJsonTheWarningGoesToItsItem() throws IOException {
    String item = yaml(SNAPSHOT).toString();
    String list =
        "{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": [%s, %s]}"
            .formatted(item, item.replace("\"first\"", "\"x\",\"name\":\"second\""));

    assertThat(Invocation.onText(directory, "validate", list).out())
        .startsWith(VALID + "flinkstatesnapshot/second is valid\n  warning: metadata.name: ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "YAML---#no space\nYAML",
        "---\n# nothing\n---\nnull\n--- # first\nYAML---\n\uFEFFYAML...\n",
        "JSONJSON null",
        "JSON\n---\nYAML",
        "YAML---\nJSON\n---\n{apiVersion: v1, kind: List, items: null}",
        "{apiVersion: v1, kind: List, items: [JSON, {apiVersion: v1, kind: List, items: [JSON]}]}",
        "{apiVersion: flink.baton.dev/v1beta1, kind: FlinkStateSnapshotList, items: [&s {metadata: {name: first}, spec: {jobReference: {name: a}, checkpoint: {}}}, *s]}"
      })
  void streamsAndListsOfTwo(String form) throws IOException {
    String text = form.replace("YAML", SNAPSHOT).replace("JSON", yaml(SNAPSHOT).toString());

    assertThat(Invocation.onText(directory, "validate", text))
        .isEqualTo(new Invocation(0, VALID + VALID, ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aByteOrderMarkNamesTheEncoding(String encoding) throws IOException {
    for (String text : List.of(SNAPSHOT, yaml(SNAPSHOT).toPrettyString())) {
      Path file =
          Files.writeString(
              directory.resolve("a.yaml"),
              "\uFEFF" + text.replace("\n", "\r\n"),
              Charset.forName(encoding));

      assertThat(Invocation.of("validate", "-f", file.toString()).out()).isEqualTo(VALID);
    }
  }

  @Test
  void whatKubectlSilentlyLosesDrawsAWarning() throws IOException {
    Path file = Files.writeString(directory.resolve("a.yaml"), SNAPSHOT + "# café", ISO_8859_1);

    assertThat(Invocation.of("validate", "-f", file.toString()).out())
        .contains(VALID, "line 7: is not UTF-8");
    assertThat(Invocation.onText(directory, "validate", SNAPSHOT + "...\n" + SNAPSHOT).out())
        .containsOnlyOnce(VALID)
        .contains("kubectl ignores what follows");
  }

  @Test
  void whatKubectlRefusesIsLocated() {
    for (String line : List.of("b: .inf", "~: 1", "b: &b [*b]", "--- b", "<<: 1")) {
      assertThatThrownBy(() -> yaml("---\na: 1\n" + line)).hasMessageContaining("line 3");
    }
  }

  @Test
  void aliasesMayBeManyButNotMultiplyWithoutEnd() {
    assertThat(yaml("a: &a [1]\nb: [" + "*a, ".repeat(500) + "]").path("b")).hasSize(500);
    StringBuilder text = new StringBuilder("a0: &a0 [1]\n");
    for (int i = 1; i < 40; i++) {
      text.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
    }
    assertThatThrownBy(() -> yaml(text.toString())).hasMessageContaining("aliases repeat too much");
  }

  @Test
  void aLargeFileIsReadWhole() {
    String line = "a😀".repeat(33) + "\n";

    assertThat(yaml("text: |\n" + ("  " + line).repeat(60_000)).path("text").asText())
        .hasSize(line.length() * 60_000);
  }

  @Test
  void filesAreFoundAsKubectlFindsThem() throws IOException {
    Path top = Files.writeString(directory.resolve("a.yml"), SNAPSHOT);
    Path below = Files.createDirectory(directory.resolve("more.yaml")).resolve("b.json");
    Files.writeString(below, yaml(SNAPSHOT).toString());
    Files.writeString(directory.resolve("README.md"), "[");

    assertThat(Invocation.of("validate", "-f", directory.toString()).out()).isEqualTo(VALID);
    assertThat(Invocation.of("validate", "-R", "-f", directory.toString()).out())
        .isEqualTo(VALID + VALID);
    assertThat(Invocation.of("validate", "-f", top + "," + below).out()).isEqualTo(VALID + VALID);
    assertThat(Invocation.of("validate", "-f", directory + "/*/*.json").out()).isEqualTo(VALID);
    try (MockApiServer server = new MockApiServer()) {
      server.serve("/a.json", SNAPSHOT);

      assertThat(Invocation.of("validate", "-f", server.url() + "/a.json").out()).isEqualTo(VALID);
      assertThat(Invocation.of("validate", "-f", server.url() + "/b?token=hunter2").err())
          .contains("/b cannot be fetched")
          .doesNotContain("hunter2");
    }
  }
}
