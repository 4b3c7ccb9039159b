package dev.baton.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.baton.api.config.Defaults;
import dev.baton.cli.Refusal;
import dev.baton.cli.convert.Peer;
import dev.baton.cli.manifest.Document;
import dev.baton.cli.manifest.Sources;
import dev.baton.cli.manifest.YamlText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** kubectl's -f, and the defaults to judge the manifests by. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Input {
  @Option(
      names = {"-f", "--filename"},
      required = true,
      paramLabel = "FILE",
      description = "A file, a directory, a URL, or - for the standard input. May be repeated.")
  List<String> files;

  @Option(
      names = {"-R", "--recursive"},
      description = "Read the directories within a directory too.")
  boolean recursive;

  @Option(
      names = "--defaults",
      paramLabel = "FILE",
      description = "The chart's `defaults` block, if the manifests rely on it.")
  @Nullable Path defaults;

  List<Document> documents() {
    return Sources.read(files, recursive);
  }

  /** A run that has checked nothing must not pass for a good one. */
  List<Document> batons() {
    List<Document> all = documents();
    List<Document> batons = all.stream().filter(Document::isBatons).toList();
    if (batons.isEmpty()) {
      throw new Refusal(
          "no resource of "
              + Document.BATON
              + " is in "
              + String.join(", ", files)
              + (all.stream().anyMatch(document -> Peer.of(document).isPresent())
                  ? "; for another operator's, see kubectl baton convert"
                  : ""));
    }
    return batons;
  }

  Optional<Defaults> defaults() {
    return Optional.ofNullable(defaults).map(Input::readDefaults);
  }

  /** Helm reads its values as kubectl reads a manifest. */
  private static Defaults readDefaults(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      JsonNode block =
          YamlText.read(file.toString(), in).stream().findFirst().orElse(MissingNode.getInstance());
      String account = block.path("serviceAccount").asText("");
      return new Defaults(
          block.path("flinkConfiguration").isEmpty() ? null : block.get("flinkConfiguration"),
          block.path("podTemplate").isEmpty() ? null : block.get("podTemplate"),
          account.isEmpty() ? null : account);
    } catch (IOException e) {
      throw new Refusal("cannot read " + file);
    }
  }
}
