package dev.baton.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.cli.Terminal;
import dev.baton.cli.manifest.YamlText;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** kubectl's -o, for a result that is otherwise written for people. */
final class Output {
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

  /** Progress goes where it does not spoil the result. */
  PrintWriter progress(Terminal terminal) {
    return format == null ? terminal.out() : terminal.err();
  }
}
