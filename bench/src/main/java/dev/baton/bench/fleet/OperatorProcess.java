package dev.baton.bench.fleet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.bench.Footprint;
import dev.baton.operator.process.OperatorMain;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The staged image's operator, with the chart's options and its memory limit as the JVM would see
 * it.
 */
final class OperatorProcess {
  private static final String HOME = "target/image/opt/baton/";

  private final JsonNode values;
  private final Path work;
  private @Nullable Process process;
  private long peak;

  OperatorProcess(Path work) throws IOException {
    this.work = work;
    values =
        new KubernetesSerialization()
            .unmarshal(Files.readString(Path.of("helm/baton/values.yaml")), JsonNode.class)
            .path("operator");
  }

  int maxConcurrentUpgrades() {
    return values.path("maxConcurrentUpgrades").asInt();
  }

  void start() throws IOException {
    List<String> command = new ArrayList<>(List.of("java", "-XX:+ExitOnOutOfMemoryError"));
    command.add("-XX:MaxRAM=" + values.at("/resources/limits/memory").asText().replace("Mi", "m"));
    values.path("jvmOptions").forEach(option -> command.add(option.asText()));
    command.addAll(
        List.of("-cp", HOME + "lib/*:" + HOME + "operator/*", OperatorMain.class.getName()));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(
                ProcessBuilder.Redirect.appendTo(work.resolve("operator.log").toFile()));
    builder
        .environment()
        .putAll(
            Map.of(
                "KUBECONFIG",
                work.resolve("baton.kubeconfig").toString(),
                "MALLOC_ARENA_MAX",
                "2",
                "BATON_NAMESPACE",
                "default",
                "BATON_POD_NAME",
                "operator",
                "BATON_KEY_SECRET",
                "key",
                "BATON_SUBMITTER_JAR",
                HOME + "submitter.jar",
                "BATON_MAX_CONCURRENT_UPGRADES",
                Integer.toString(maxConcurrentUpgrades())));
    process = builder.start();
  }

  void kill() {
    peak = peakMebibytes();
    Objects.requireNonNull(process).destroyForcibly().onExit().join();
  }

  /** Fails if the operator has died, as it does when its heap is full. */
  Footprint footprint() {
    if (process == null || !process.isAlive()) {
      throw new IllegalStateException(
          "The operator has ended; see " + work.resolve("operator.log"));
    }
    return Footprint.of(process.toHandle());
  }

  long peakMebibytes() {
    return Math.max(peak, footprint().peakMebibytes());
  }
}
