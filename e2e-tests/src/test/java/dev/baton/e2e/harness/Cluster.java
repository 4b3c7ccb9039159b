package dev.baton.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The cluster of {@code dev/cluster}, and no other, whatever the caller's kubeconfig says. */
public final class Cluster {
  /** The repository. */
  public static final Path ROOT =
      Path.of(System.getProperty("baton.root", "..")).toAbsolutePath().normalize();

  private static final String SCRIPT = ROOT.resolve("dev/cluster").toString();
  private static final Map<String, String> ENVIRONMENT = readEnvironment();
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final ObjectMapper YAML = new YAMLMapper();
  private static final KubernetesClient CLIENT =
      new KubernetesClientBuilder()
          .withConfig(Config.fromKubeconfig(kubeconfig().toFile()))
          .build();

  private Cluster() {}

  private static Map<String, String> readEnvironment() {
    String print =
        """
        "$0" status && eval "$("$0" env)" && printf '%s\\n' "$PATH" "$KUBECONFIG" "$FLINK_DATA"
        """;
    List<String> values =
        Outcome.of(List.of("bash", "-c", print, SCRIPT), Map.of(), "").require().lines().toList();
    return Map.of("PATH", values.get(0), "KUBECONFIG", values.get(1), "FLINK_DATA", values.get(2));
  }

  public static Path kubeconfig() {
    return Path.of(ENVIRONMENT.get("KUBECONFIG"));
  }

  /** Where the node's {@code /var/lib/flink-data} is on this machine. */
  public static Path data() {
    return Path.of(ENVIRONMENT.get("FLINK_DATA"));
  }

  /** An administrator's client. Do not close it. */
  public static KubernetesClient client() {
    return CLIENT;
  }

  /** Runs a program, such as kubectl or helm, against this cluster. It may fail. */
  public static Outcome run(String... command) {
    return runWithInput("", command);
  }

  public static Outcome runWithInput(String input, String... command) {
    // env looks the program up in the new PATH, which ProcessBuilder would not.
    return Outcome.of(List.of(concat(List.of("env"), command)), ENVIRONMENT, input);
  }

  /** For a program that runs until it is ended. Both its outputs go to the file. */
  static Process start(Path output, String... command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(concat(List.of("env"), command));
    builder.environment().putAll(ENVIRONMENT);
    return builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
  }

  /** The output of a kubectl command that must succeed. */
  public static String kubectl(String... arguments) {
    return run(concat(List.of("kubectl"), arguments)).require();
  }

  /** The output of a helm command that must succeed. */
  public static String helm(String... arguments) {
    return run(concat(List.of("helm"), arguments)).require();
  }

  /** Runs {@code dev/cluster}. */
  public static Outcome script(String... arguments) {
    return run(concat(List.of(SCRIPT), arguments));
  }

  /** Fetches a URL from inside the node's network, where pod and Service addresses work. */
  public static Outcome curl(String url, String... options) {
    return script(concat(List.of("exec", "curl", "-fsS", "--noproxy", "*", "-m10", url), options));
  }

  /** The object at a path of the API server, or a missing node. Cheap enough to poll. */
  public static JsonNode get(String path) {
    String body = CLIENT.raw(path);
    return body == null ? MissingNode.getInstance() : parse(JSON, body);
  }

  /** The items of a collection that match a label selector, which may be empty. */
  public static List<JsonNode> list(String path, String selector) {
    return get(path + "?labelSelector=" + URLEncoder.encode(selector, UTF_8))
        .path("items")
        .valueStream()
        .toList();
  }

  /** Reads YAML, or JSON. */
  public static JsonNode yaml(String text) {
    return parse(YAML, text);
  }

  private static JsonNode parse(ObjectMapper mapper, String text) {
    try {
      return mapper.readTree(text);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String[] concat(List<String> first, String... rest) {
    return Stream.concat(first.stream(), Stream.of(rest)).toArray(String[]::new);
  }
}
