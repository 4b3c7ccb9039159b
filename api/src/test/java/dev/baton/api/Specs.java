package dev.baton.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.baton.api.spec.FlinkDeploymentSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.Stream;

/** Specs for tests, written as YAML. */
public final class Specs {
  public static final ObjectMapper JSON = new ObjectMapper();

  private static final ObjectMapper YAML = new YAMLMapper();
  private static final String SMALLEST =
      """
      image: flink:2.2
      flinkVersion: v2_2
      jobManager: {resource: {memory: 1g}}
      taskManager: {resource: {memory: 2g}}
      job: {jarURI: "local:///opt/flink/usrlib/job.jar"}
      """;

  private Specs() {}

  public static JsonNode yaml(String text) {
    try {
      return YAML.readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * The smallest valid spec with each patch laid over it. Objects merge, and null removes a field.
   */
  public static ObjectNode tree(String... patches) {
    ObjectNode spec = (ObjectNode) yaml(SMALLEST);
    Stream.of(patches).forEach(patch -> merge(spec, yaml(patch)));
    return spec;
  }

  public static FlinkDeploymentSpec spec(String... patches) {
    return read(tree(patches));
  }

  public static FlinkDeploymentSpec read(JsonNode spec) {
    return JSON.convertValue(spec, FlinkDeploymentSpec.class);
  }

  private static void merge(ObjectNode target, JsonNode patch) {
    patch.forEachEntry(
        (key, value) -> {
          if (value.isNull()) {
            target.remove(key);
          } else if (value.isObject() && target.get(key) instanceof ObjectNode child) {
            merge(child, value);
          } else {
            target.set(key, value);
          }
        });
  }
}
