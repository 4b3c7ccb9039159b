package dev.baton.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.config.Durations;
import dev.baton.cli.command.Complete;
import dev.baton.cli.command.Convert;
import dev.baton.cli.command.History;
import dev.baton.cli.command.Logs;
import dev.baton.cli.command.Migrate;
import dev.baton.cli.command.Plan;
import dev.baton.cli.command.Restart;
import dev.baton.cli.command.Resume;
import dev.baton.cli.command.Rollback;
import dev.baton.cli.command.Savepoint;
import dev.baton.cli.command.Status;
import dev.baton.cli.command.Suspend;
import dev.baton.cli.command.Ui;
import dev.baton.cli.command.Validate;
import dev.baton.cli.connect.Kubeconfig;
import dev.baton.cli.manifest.Document;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point, and the options that every command has. */
@Command(
    name = "kubectl baton",
    description = "Shows and steers Baton's Flink jobs, and moves jobs to Baton.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Plugin.Release.class,
    subcommands = {
      Status.class,
      Plan.class,
      Validate.class,
      History.class,
      Rollback.class,
      Restart.class,
      Suspend.class,
      Resume.class,
      Savepoint.class,
      Logs.class,
      Ui.class,
      Convert.class,
      Migrate.class,
      Complete.class
    })
public final class Plugin {
  @Option(
      names = {"-n", "--namespace"},
      scope = ScopeType.INHERIT,
      paramLabel = "NAME",
      description = "The namespace. Default: the context's.")
  @Nullable String namespace;

  @Option(
      names = "--context",
      scope = ScopeType.INHERIT,
      paramLabel = "NAME",
      description = "The context of the kubeconfig.")
  @Nullable String context;

  @Option(
      names = "--kubeconfig",
      scope = ScopeType.INHERIT,
      paramLabel = "FILE",
      description = "Default: KUBECONFIG, or ~/.kube/config.")
  @Nullable Path kubeconfig;

  private final Terminal terminal;
  private @Nullable KubernetesClient client;

  private Plugin(Terminal terminal) {
    this.terminal = terminal;
  }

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
    return new CommandLine(new Plugin(terminal))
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
              if (failure instanceof Refusal) {
                return fail(terminal, String.valueOf(failure.getMessage()));
              }
              if (failure instanceof KubernetesClientException refused) {
                return fail(terminal, describe(refused));
              }
              throw failure;
            })
        .execute(args);
  }

  public Terminal terminal() {
    return terminal;
  }

  /** Connects on first use, so that the commands for files need no cluster. */
  public KubernetesClient client() {
    if (client == null) {
      client = Kubeconfig.connect(kubeconfig, context, namespace);
    }
    return client;
  }

  /** A manifest's own namespace counts, unless it contradicts the one that was asked for. */
  public String namespaceOf(JsonNode manifest) {
    String own = manifest.at("/metadata/namespace").asText("");
    if (!own.isEmpty() && namespace != null && !own.equals(namespace)) {
      throw new Refusal("the manifest is for the namespace " + own + ", not " + namespace);
    }
    return own.isEmpty() ? client().getNamespace() : own;
  }

  /** The manifest's namespace, or else the one that was asked for, or else empty. */
  public String namespaceWithoutCluster(Document manifest) {
    return manifest.namespace().isEmpty() && namespace != null ? namespace : manifest.namespace();
  }

  public static String describe(KubernetesClientException failure) {
    if (failure.getStatus() != null && failure.getStatus().getMessage() != null) {
      return failure.getStatus().getMessage();
    }
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    if (cause instanceof Refusal) {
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

  static final class Release implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"kubectl baton " + Plugin.class.getPackage().getImplementationVersion()};
    }
  }
}
