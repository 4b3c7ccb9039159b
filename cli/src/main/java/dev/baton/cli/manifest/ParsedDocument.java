package dev.baton.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.validation.Finding;
import java.util.List;

/**
 * One document of a YAML or JSON stream.
 *
 * @param warnings what kubectl accepts in its text, and its author has probably not meant
 */
record ParsedDocument(JsonNode json, List<Finding> warnings) {
  static Finding repeatedKey(String path, int line) {
    return new Finding(
        path, null, "is given again in line " + line + ", and only the last counts; keep one");
  }

  /** The path of a field, as the webhook writes it. */
  static String child(String path, String key) {
    return key.contains(".") ? path + "[" + key + "]" : path.isEmpty() ? key : path + "." + key;
  }
}
