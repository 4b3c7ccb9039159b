package dev.baton.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.api.config.Durations;
import dev.baton.cli.command.RootCommand;
import dev.baton.cli.terminal.CommandFailure;
import dev.baton.cli.terminal.Terminal;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.PrintWriter;
import java.time.Duration;
import picocli.CommandLine;

/** The entry point. It runs a command, and turns a failure into a message and an exit code. */
public final class Plugin {
  private Plugin() {}

  public static void main(String[] args) {
    System.exit(
        run(
            new Terminal(
                new PrintWriter(System.out, true, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                Boolean.getBoolean("picocli.ansi")),
            args));
  }

  /** Returns the exit code: as with kubectl, 1 for every failure. */
  public static int run(Terminal terminal, String... args) {
    return new CommandLine(new RootCommand(terminal))
        .setOut(terminal.out())
        .setErr(terminal.err())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(true)
        .registerConverter(Duration.class, Plugin::duration)
        .setParameterExceptionHandler(
            (mistake, given) ->
                fail(
                    terminal,
                    mistake.getMessage()
                        + "\nSee '"
                        + mistake.getCommandLine().getCommandSpec().qualifiedName()
                        + " --help'."))
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> {
              if (failure instanceof CommandFailure) {
                return fail(terminal, String.valueOf(failure.getMessage()));
              }
              if (failure instanceof KubernetesClientException refused) {
                return fail(terminal, describe(refused));
              }
              throw failure;
            })
        .execute(args);
  }

  private static String describe(KubernetesClientException failure) {
    if (failure.getStatus() != null && failure.getStatus().getMessage() != null) {
      return failure.getStatus().getMessage();
    }
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    if (cause instanceof CommandFailure) {
      return String.valueOf(cause.getMessage());
    }
    return "the API server did not answer (" + cause + "); check the kubeconfig and its context";
  }

  private static Duration duration(String text) {
    return Durations.parseWithUnit(text)
        .orElseThrow(
            () -> new CommandLine.TypeConversionException("write a duration like 90s or 10m"));
  }

  private static int fail(Terminal terminal, String message) {
    terminal.err().println("error: " + Terminal.printable(message));
    return 1;
  }
}
