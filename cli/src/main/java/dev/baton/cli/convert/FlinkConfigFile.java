package dev.baton.cli.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.FlinkOptions;
import dev.baton.cli.manifest.YamlText;
import java.util.Optional;

/** Flink's configuration file in a ConfigMap, in either of its two forms. */
public final class FlinkConfigFile {
  static final String LINES = "flink-conf.yaml";
  static final String YAML = "config.yaml";

  private FlinkConfigFile() {}

  /** Empty if the ConfigMap has neither. Of the two, Flink prefers the older. */
  public static Optional<FlinkOptions> in(JsonNode configMap) {
    JsonNode data = configMap.path("data");
    return data.has(LINES) || data.has(YAML)
        ? Optional.of(read(configMap, data.has(LINES) ? LINES : YAML))
        : Optional.empty();
  }

  static FlinkOptions read(JsonNode configMap, String file) {
    String text = configMap.path("data").path(file).asText("");
    if (file.equals(YAML)) {
      return FlinkOptions.of(
          YamlText.readAsText(configMap.at("/metadata/name").asText() + "/" + file, text));
    }
    // This form only looks like YAML: it knows no quotes, and a comment may begin anywhere.
    ObjectNode options = JsonNodeFactory.instance.objectNode();
    text.lines()
        .map(line -> line.replaceFirst("#.*", "").strip().split(": ", 2))
        .filter(parts -> parts.length == 2)
        .forEach(parts -> options.put(parts[0].strip(), parts[1].strip()));
    return FlinkOptions.of(options);
  }
}
