package dev.baton.cli.command;

import dev.baton.api.config.Defaults;
import dev.baton.cli.Plugin;
import dev.baton.cli.Terminal;
import dev.baton.cli.manifest.Check;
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
  @ParentCommand Plugin plugin;
  @Mixin Input input;
  @Mixin Output output;

  @Option(names = "--strict", description = "Fail on warnings too.")
  boolean strict;

  @Override
  public Integer call() {
    Terminal terminal = plugin.terminal();
    Defaults defaults = input.defaults().orElse(Defaults.NONE);
    List<Verdict> verdicts =
        input.batons().stream()
            .map(document -> Verdict.of(document, Check.of(document, null, defaults)))
            .toList();
    output.print(
        terminal,
        Map.of("items", verdicts),
        () ->
            verdicts.forEach(
                verdict -> {
                  terminal
                      .out()
                      .println(
                          verdict.resource()
                              + (verdict.valid()
                                  ? " is valid"
                                  : " in " + verdict.source() + " is invalid"));
                  verdict.print(terminal, terminal.out());
                }));
    return verdicts.stream()
            .allMatch(verdict -> verdict.valid() && (!strict || verdict.warnings().isEmpty()))
        ? 0
        : 1;
  }
}
