package dev.baton.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.Defaults;
import dev.baton.cli.convert.ApacheConfigMap;
import dev.baton.cli.convert.Conversion;
import dev.baton.cli.convert.OldDefaults;
import dev.baton.cli.convert.OldKind;
import dev.baton.cli.convert.Selectors;
import dev.baton.cli.manifest.Document;
import dev.baton.cli.manifest.ManifestValidator;
import dev.baton.cli.manifest.YamlText;
import dev.baton.cli.terminal.CommandFailure;
import dev.baton.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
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
  @ParentCommand RootCommand parent;
  @Mixin InputOptions input;
  @Mixin OutputOption output;
  @Mixin ApacheConfigOption apacheConfig;

  @Option(
      names = "--flink-version",
      paramLabel = "VERSION",
      description = "The version in the image, such as 1.20, in place of the manifest's.")
  @Nullable String flinkVersion;

  @Override
  public Integer call() {
    Terminal terminal = parent.terminal();
    List<Document> documents = input.documents();
    if (documents.stream().noneMatch(Convert::isConverted)) {
      throw new CommandFailure(
          "no Apache FlinkDeployment, FlinkSessionJob, FlinkBlueGreenDeployment or FlinkStateSnapshot, Spotify FlinkCluster or Lyft FlinkApplication is in "
              + String.join(", ", input.files));
    }
    Optional<ApacheConfigMap> apacheDefaults =
        apacheConfig.read().or(() -> ApacheConfigMap.among(documents));
    Defaults defaults = input.defaults().orElse(Defaults.NONE);
    List<Selectors> jobs =
        documents.stream()
            .flatMap(old -> OldKind.of(old).map(oldKind -> new Selectors(oldKind, old)).stream())
            .toList();
    List<ObjectNode> results = new ArrayList<>();
    List<String> texts = new ArrayList<>();
    boolean valid = true;
    for (Document document : documents) {
      Document result = document;
      // The remaining tasks are written as comments too, so that they stay with the file.
      StringBuilder comments = new StringBuilder();
      if (isConverted(document)) {
        Conversion conversion = convert(document, apacheDefaults);
        result = conversion.result();
        ValidationResult validation =
            ValidationResult.of(result, ManifestValidator.of(result, null, defaults));
        conversion.report(terminal.err());
        validation.print(terminal, terminal.err());
        valid &= validation.valid();
        conversion.toDo().forEach(action -> comments.append("# TO DO: " + action + "\n"));
      } else {
        passThrough(document, jobs);
      }
      results.add(result.json());
      texts.add(comments + YamlText.write(result.json()));
    }
    if (output.format == OutputOption.Format.JSON) {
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

  private static boolean isConverted(Document document) {
    return OldKind.of(document).isPresent() || Conversion.isSnapshot(document);
  }

  private Conversion convert(Document old, Optional<ApacheConfigMap> apacheDefaults) {
    OldKind oldKind = OldKind.of(old).orElse(null);
    if (oldKind == null) {
      return Conversion.ofSnapshot(old);
    }
    OldDefaults defaults =
        switch (oldKind) {
          case SPOTIFY -> OldDefaults.unknown(List.of());
          case LYFT ->
              OldDefaults.unknown(
                  List.of(
                      "The options in the image's own configuration file are not carried, and Baton does not read it. Add those that the job needs, such as a state backend, to spec.flinkConfiguration."));
          case APACHE, APACHE_SESSION_JOB, APACHE_BLUE_GREEN ->
              apacheDefaults
                  .map(map -> map.defaultsFor(oldKind, old, parent.namespaceWithoutCluster(old)))
                  .orElse(
                      OldDefaults.unknown(
                          List.of(
                              "The Apache operator's defaultConfiguration is not carried, and may hold the state backend or the state directories. To carry it, "
                                  + ApacheConfigMap.ADVICE
                                  + ".")));
        };
    return Conversion.of(oldKind, old, flinkVersion, defaults);
  }

  /**
   * Updates an unconverted object's references to the converted jobs, and prints what the user must
   * still change.
   */
  private void passThrough(Document other, List<Selectors> jobs) {
    List<String> notes = new ArrayList<>();
    jobs.forEach(job -> notes.addAll(job.update(other)));
    other.warnings().forEach(warning -> notes.add("warning: " + warning));
    if (other.apiVersion().startsWith("flink.apache.org/")) {
      notes.add("It is left as it is: Baton has no such kind.");
    }
    if (!notes.isEmpty()) {
      parent
          .terminal()
          .err()
          .println(Terminal.printable(other.title() + "\n  " + String.join("\n  ", notes)));
    }
  }
}
