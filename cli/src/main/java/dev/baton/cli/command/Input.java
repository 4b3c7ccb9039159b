package dev.baton.cli.command;

import dev.baton.api.config.Defaults;
import dev.baton.cli.Refusal;
import dev.baton.cli.convert.Peer;
import dev.baton.cli.manifest.Document;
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
      description = "A file, a directory, or - for the standard input. May be repeated.")
  List<String> files;

  @Option(
      names = "--defaults",
      paramLabel = "FILE",
      description = "The chart's `defaults` block, if the manifests rely on it.")
  @Nullable Path defaults;

  List<Document> documents() {
    return Document.read(files);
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
    if (defaults != null && !Files.isReadable(defaults)) {
      throw new Refusal("cannot read " + defaults);
    }
    return Optional.ofNullable(defaults).map(Defaults::read);
  }
}
