package dev.baton.cli.command;

import dev.baton.api.config.Defaults;
import dev.baton.cli.manifest.ManifestValidator;
import dev.baton.cli.terminal.Terminal;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "validate",
    description = "Checks manifests by the webhook's rules, without a cluster.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Validate implements Callable<Integer> {
  @ParentCommand RootCommand parent;
  @Mixin InputOptions input;
  @Mixin OutputOption output;

  @Option(names = "--strict", description = "Fail on warnings too.")
  boolean strict;

  @Override
  public Integer call() {
    Terminal terminal = parent.terminal();
    Defaults defaults = input.defaults().orElse(Defaults.NONE);
    List<ValidationResult> validations =
        input.batonResources().stream()
            .map(
                document ->
                    ValidationResult.of(document, ManifestValidator.of(document, null, defaults)))
            .toList();
    output.print(
        terminal,
        Map.of("items", validations),
        () ->
            validations.forEach(
                validation -> {
                  terminal
                      .out()
                      .println(
                          validation.resource()
                              + (validation.valid()
                                  ? " is valid"
                                  : " in " + validation.source() + " is invalid"));
                  validation.print(terminal, terminal.out());
                }));
    return validations.stream()
            .allMatch(
                validation -> validation.valid() && (!strict || validation.warnings().isEmpty()))
        ? 0
        : 1;
  }
}
