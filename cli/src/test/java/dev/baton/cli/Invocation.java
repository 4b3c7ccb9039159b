package dev.baton.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.cli.manifest.YamlText;
import dev.baton.cli.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** One run of the plugin in this JVM. */
public record Invocation(int exitCode, String out, String err) {
  public static Invocation of(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode =
        Plugin.run(
            new Terminal(new PrintWriter(out, true), new PrintWriter(err, true), false), args);
    return new Invocation(exitCode, out.toString(), err.toString());
  }

  public static Invocation onText(Path directory, String command, String text, String... more)
      throws IOException {
    Path file = Files.writeString(directory.resolve("input.yaml"), text);
    return of(
        Stream.concat(Stream.of(command, "-f", file.toString()), Stream.of(more))
            .toArray(String[]::new));
  }

  public static JsonNode yaml(String text) {
    return new Invocation(0, text, "").documents().get(0);
  }

  public List<JsonNode> documents() {
    return YamlText.read("the output", new ByteArrayInputStream(out.getBytes(UTF_8)));
  }
}
