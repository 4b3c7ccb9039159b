package dev.baton.e2e.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A {@code kubectl port-forward} to Flink's REST port. */
public final class PortForward implements AutoCloseable {
  private static final Pattern LISTENING = Pattern.compile("Forwarding from (\\S+) ->");

  private final Path output;
  private final Process process;

  PortForward(String namespace, String target) {
    try {
      output = Files.createTempFile("baton-e2e", ".out");
      process =
          Cluster.start(
              output,
              "kubectl",
              "-n",
              namespace,
              "port-forward",
              "--address=127.0.0.1",
              target,
              ":8081");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The answer to a call that must succeed, with further options for curl. */
  public String rest(String path, String... options) {
    String url = "http://" + address() + path;
    return Cluster.run(
            Cluster.concat(
                List.of("curl", "-sS", "--fail-with-body", "--noproxy", "*", "-m60", url), options))
        .require();
  }

  private String address() {
    return Await.present(
        "the port is forwarded",
        () -> {
          if (!process.isAlive()) {
            throw new AssertionError("kubectl port-forward ended: " + Files.readString(output));
          }
          return LISTENING
              .matcher(Files.readString(output))
              .results()
              .findFirst()
              .map(found -> found.group(1));
        });
  }

  @Override
  public void close() {
    process.destroy();
    output.toFile().delete();
  }
}
