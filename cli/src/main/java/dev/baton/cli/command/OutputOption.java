package dev.baton.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.cli.manifest.YamlText;
import dev.baton.cli.terminal.Terminal;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option -o, which prints a result as JSON or YAML in place of text for people. */
final class OutputOption {
  enum Format {
    JSON,
    YAML
  }

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "json or yaml.")
  @Nullable Format format;

  void print(Terminal terminal, Object result, Runnable forPeople) {
    if (format == null) {
      forPeople.run();
      return;
    }
    JsonNode tree = new KubernetesSerialization().convertValue(result, JsonNode.class);
    terminal
        .out()
        .println(
            format == Format.JSON ? tree.toPrettyString() : YamlText.write(tree).stripTrailing());
  }

  /** With -o, progress goes to the standard error, so that the standard output can be parsed. */
  PrintWriter progress(Terminal terminal) {
    return format == null ? terminal.out() : terminal.err();
  }
}
