package dev.baton.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.cli.connect.Kubeconfig;
import dev.baton.cli.manifest.Document;
import dev.baton.cli.terminal.CommandFailure;
import dev.baton.cli.terminal.Terminal;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The command {@code kubectl baton}: its subcommands, and the options that they all have. */
@Command(
    name = "kubectl baton",
    description = "Shows and steers Baton's Flink jobs, and moves jobs to Baton.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = RootCommand.Release.class,
    subcommands = {
      Status.class,
      Plan.class,
      Check.class,
      Validate.class,
      Promote.class,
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
public final class RootCommand {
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

  public RootCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  Terminal terminal() {
    return terminal;
  }

  /** Connects on first use, so that the commands for files need no cluster. */
  KubernetesClient client() {
    if (client == null) {
      client = Kubeconfig.connect(kubeconfig, context, namespace);
    }
    return client;
  }

  /**
   * Returns the manifest's namespace, or else the client's. Fails if the manifest contradicts -n.
   */
  String namespaceOf(JsonNode manifest) {
    String own = manifest.at("/metadata/namespace").asText("");
    if (!own.isEmpty() && namespace != null && !own.equals(namespace)) {
      throw new CommandFailure("the manifest is for the namespace " + own + ", not " + namespace);
    }
    return own.isEmpty() ? client().getNamespace() : own;
  }

  /** The manifest's namespace, or else the one that was asked for, or else empty. */
  String namespaceWithoutCluster(Document manifest) {
    return manifest.namespace().isEmpty() && namespace != null ? namespace : manifest.namespace();
  }

  static final class Release implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "kubectl baton " + RootCommand.class.getPackage().getImplementationVersion()
      };
    }
  }
}
