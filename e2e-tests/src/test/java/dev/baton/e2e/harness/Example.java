package dev.baton.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.stream.Stream;

/**
 * A file in examples/, as it is but for its storage, which is the sandbox's, and for the JVM
 * options and CPU requests of the tests' own jobs. Immutable.
 */
public record Example(Sandbox sandbox, String text) {

  public static Example of(Sandbox sandbox, String name) {
    try {
      String text = Files.readString(Cluster.ROOT.resolve("examples/" + name + ".yaml"));
      return new Example(sandbox, text.replace("/var/lib/flink-data", sandbox.hostPath("test")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Makes the Secret that the examples with TLS need, and returns its manifest. */
  public static String makeCertificates(Sandbox sandbox) {
    String secret =
        Cluster.run(Cluster.ROOT.resolve("examples/make-certificates").toString()).require();
    sandbox.applyYaml(secret).require();
    return secret;
  }

  public static void serveTheJar(Sandbox sandbox) {
    makeCertificates(sandbox);
    of(sandbox, "jar-server").apply();
    Await.until(
        "the jar is served",
        () -> Pod.list(sandbox.namespace(), "app=jars").stream().anyMatch(Pod::isReady));
  }

  /** As a user would edit it. */
  public Example replace(String old, String replacement) {
    assertThat(text).contains(old);
    return new Example(sandbox, text.replace(old, replacement));
  }

  /** With RocksDB, which Baton wraps, in place of the heap. */
  public Example onRocksDb() {
    return replace(
        "  flinkConfiguration:\n", "  flinkConfiguration:\n    state.backend.type: rocksdb\n");
  }

  /** Applies it, which must draw no warning. */
  public Example apply() {
    assertThat(applyAndListWarnings()).as("warnings").isEmpty();
    return this;
  }

  public String applyAndListWarnings() {
    Outcome outcome = sandbox.applyYaml(asApplied());
    outcome.require();
    return outcome.err();
  }

  /** The text, with pods that start quickly and leave room on the node for other classes' pods. */
  public String asApplied() {
    return Stream.of(Flink.values())
        .filter(flink -> text.contains("flinkVersion: " + flink.version()))
        .findFirst()
        .map(flink -> QuickStart.options(flink, sandbox.directory("test"), "/flink-data"))
        .map(options -> text.replace("-XX:+UseSerialGC", "-XX:+UseSerialGC " + options))
        .orElse(text)
        .replace("{cpu: 0.1,", "{cpu: 0.05,")
        .replace("cpu.limit-factor: \"20\"", "cpu.limit-factor: \"40\"");
  }
}
