package dev.baton.e2e.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** {@code kubectl baton}, from its archive, unpacked outside the checkout. */
public final class Plugin {
  private static final Path HOME = unpack();

  private Plugin() {}

  public static Outcome run(Sandbox sandbox, String... arguments) {
    return runWithInput(sandbox, "", arguments);
  }

  public static Outcome runWithInput(Sandbox sandbox, String input, String... arguments) {
    return Cluster.runWithInput(
        input,
        Cluster.concat(
            List.of("-C", HOME.toString(), path(), "kubectl", "baton", "-n", sandbox.namespace()),
            arguments));
  }

  /** For a command that runs until it is ended. Both its outputs go to the file. */
  public static Process start(Sandbox sandbox, Path output, String... arguments)
      throws IOException {
    return new ProcessBuilder(
            Cluster.concat(
                List.of(
                    HOME.resolve("kubectl-baton/bin/kubectl-baton").toString(),
                    "--kubeconfig",
                    Cluster.kubeconfig().toString(),
                    "-n",
                    sandbox.namespace()),
                arguments))
        .redirectErrorStream(true)
        .redirectOutput(output.toFile())
        .start();
  }

  /** For {@code env}: a PATH with kubectl and the plugin. */
  public static String path() {
    return "PATH="
        + HOME.resolve("kubectl-baton/bin")
        + ":"
        + Cluster.run("printenv", "PATH").require().strip();
  }

  private static Path unpack() {
    try {
      Path home = Files.createTempDirectory("baton-plugin");
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> Cluster.run("rm", "-rf", home.toString())));
      Cluster.run(
              "tar",
              "-xzf",
              Cluster.ROOT.resolve("cli/target/kubectl-baton.tar.gz").toString(),
              "-C",
              home.toString())
          .require();
      return home;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
