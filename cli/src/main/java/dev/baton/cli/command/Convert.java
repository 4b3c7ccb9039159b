package dev.baton.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.Defaults;
import dev.baton.cli.Plugin;
import dev.baton.cli.Refusal;
import dev.baton.cli.Terminal;
import dev.baton.cli.convert.Conversion;
import dev.baton.cli.convert.Peer;
import dev.baton.cli.manifest.Check;
import dev.baton.cli.manifest.Document;
import dev.baton.cli.manifest.YamlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "convert",
    description =
        "Prints the Apache, Spotify or Lyft operator's resources as Baton's, and lists what it could not carry. Other objects pass through.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Convert implements Callable<Integer> {
  @ParentCommand Plugin plugin;
  @Mixin Input input;
  @Mixin Output output;

  @Option(
      names = "--flink-version",
      paramLabel = "VERSION",
      description = "The version in the image, such as 1.20, in place of the manifest's.")
  @Nullable String flinkVersion;

  @Override
  public Integer call() {
    Terminal terminal = plugin.terminal();
    List<Document> documents = input.documents();
    if (documents.stream().noneMatch(document -> Peer.of(document).isPresent())) {
      throw new Refusal(
          "no Apache FlinkDeployment or FlinkSessionJob, Spotify FlinkCluster or Lyft FlinkApplication is in "
              + String.join(", ", input.files));
    }
    List<ObjectNode> results = new ArrayList<>();
    List<String> texts = new ArrayList<>();
    boolean valid = true;
    for (Document document : documents) {
      Conversion conversion =
          Peer.of(document).map(peer -> Conversion.of(peer, document, flinkVersion)).orElse(null);
      if (conversion != null) {
        Verdict verdict =
            Verdict.of(
                conversion.result(),
                Check.of(conversion.result(), null, input.defaults().orElse(Defaults.NONE)));
        conversion.report(terminal.err());
        verdict.print(terminal, terminal.err());
        valid &= verdict.valid();
      } else if (document.apiVersion().startsWith("flink.apache.org/")) {
        terminal
            .err()
            .println(
                document.title()
                    + "\n  It is left as it is: only deployments and session jobs are converted.");
      }
      results.add(conversion == null ? document.json() : conversion.result().json());
      // What must be done stays with the file.
      String comments =
          conversion == null
              ? ""
              : conversion.required().stream()
                  .map(action -> "# TO DO: " + action + "\n")
                  .collect(Collectors.joining());
      texts.add(comments + YamlText.write(results.get(results.size() - 1)));
    }
    if (output.format == Output.Format.JSON) {
      output.print(
          terminal,
          results.size() == 1
              ? results.get(0)
              : Map.of("apiVersion", "v1", "kind", "List", "items", results),
          () -> {});
    } else {
      terminal.out().println(String.join("---\n", texts).replaceFirst("\\n\\z", ""));
    }
    return valid ? 0 : 1;
  }
}
