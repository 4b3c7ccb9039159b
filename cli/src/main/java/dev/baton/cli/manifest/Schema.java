package dev.baton.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.FlinkDeployment;
import dev.baton.api.validation.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** What the API server checks against the CRD before the webhook sees a resource. */
public final class Schema {
  private static final Set<String> KINDS =
      Set.of("FlinkDeployment", "FlinkSessionJob", "FlinkStateSnapshot");

  private static final Map<String, Schema> LOADED = new ConcurrentHashMap<>();

  private final JsonNode spec;

  private Schema(JsonNode spec) {
    this.spec = spec;
  }

  public static Optional<Schema> of(String kind) {
    return Optional.of(kind)
        .filter(KINDS::contains)
        .map(known -> LOADED.computeIfAbsent(known, Schema::load));
  }

  private static Schema load(String kind) {
    String file = "/META-INF/fabric8/" + kind.toLowerCase(Locale.ROOT) + "s.flink.baton.dev-v1.yml";
    JsonNode crd = YamlText.read(file, FlinkDeployment.class.getResourceAsStream(file)).get(0);
    return new Schema(crd.at("/spec/versions/0/schema/openAPIV3Schema/properties/spec"));
  }

  /** Takes the fields that the CRD does not know out of a spec, and returns their paths. */
  public List<String> prune(JsonNode value) {
    List<String> unknown = new ArrayList<>();
    walk("spec", spec, value, unknown, new ArrayList<>());
    return unknown;
  }

  /** The values of the wrong type, or outside their choices or range. */
  List<Finding> violations(JsonNode value) {
    List<Finding> violations = new ArrayList<>();
    walk("spec", spec, value, new ArrayList<>(), violations);
    return violations;
  }

  private static void walk(
      String path,
      JsonNode schema,
      JsonNode value,
      List<String> unknown,
      List<Finding> violations) {
    if (value.isNull() || value.isMissingNode()) {
      return;
    }
    Optional<String> expected = expectation(schema, value);
    if (expected.isPresent()) {
      violations.add(new Finding(path, null, "must be " + expected.get()));
    } else if (value.isArray() && schema.has("items")) {
      for (int i = 0; i < value.size(); i++) {
        walk(path + "[" + i + "]", schema.path("items"), value.get(i), unknown, violations);
      }
    } else if (value instanceof ObjectNode object
        && !schema.path("x-kubernetes-preserve-unknown-fields").asBoolean()) {
      for (String field : object.propertyStream().map(Map.Entry::getKey).toList()) {
        JsonNode known =
            schema.has("additionalProperties")
                ? schema.get("additionalProperties")
                : schema.path("properties").path(field);
        if (known.isMissingNode()) {
          unknown.add(path + "." + field);
          object.remove(field);
        } else {
          walk(path + "." + field, known, object.path(field), unknown, violations);
        }
      }
    }
  }

  private static Optional<String> expectation(JsonNode schema, JsonNode value) {
    if (schema.has("enum") && schema.path("enum").valueStream().noneMatch(value::equals)) {
      return Optional.of(
          "one of "
              + schema
                  .path("enum")
                  .valueStream()
                  .map(JsonNode::asText)
                  .collect(Collectors.joining(", ")));
    }
    return switch (schema.path("type").asText()) {
      case "string" -> unless(value.isTextual(), "text; put it in quotes");
      case "boolean" -> unless(value.isBoolean(), "true or false, without quotes");
      case "array" -> unless(value.isArray(), "a list");
      case "object" -> unless(value.isObject(), "a map");
      case "integer" ->
          unless(value.canConvertToExactIntegral(), "a whole number, without quotes")
              .or(
                  () ->
                      unless(
                          value.asDouble()
                              >= schema.path("minimum").asDouble(Double.NEGATIVE_INFINITY),
                          "at least " + schema.path("minimum").asLong()))
              .or(
                  () ->
                      unless(
                          value.asDouble()
                              <= schema.path("maximum").asDouble(Double.POSITIVE_INFINITY),
                          "at most " + schema.path("maximum").asLong()));
      default -> Optional.empty();
    };
  }

  private static Optional<String> unless(boolean fits, String expected) {
    return fits ? Optional.empty() : Optional.of(expected);
  }
}
