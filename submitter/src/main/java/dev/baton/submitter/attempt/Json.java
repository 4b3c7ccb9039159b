package dev.baton.submitter.attempt;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonParser;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/** JSON trees, through the Jackson that is shaded into Flink. */
public final class Json {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private Json() {}

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  public static JsonNode parse(byte[] bytes) throws IOException {
    return MAPPER.readTree(bytes);
  }

  public static JsonNode parse(InputStream in) throws IOException {
    return MAPPER.readTree(in);
  }

  public static JsonParser stream(InputStream in) throws IOException {
    return MAPPER.getFactory().createParser(in);
  }

  public static byte[] bytes(JsonNode node) throws IOException {
    return MAPPER.writeValueAsBytes(node);
  }

  public static String text(JsonNode node, String field) {
    String value = optionalText(node, field);
    if (value == null) {
      throw new IllegalArgumentException("'" + field + "' is required");
    }
    return value;
  }

  public static @Nullable String optionalText(JsonNode node, String field) {
    if (!node.hasNonNull(field)) {
      return null;
    }
    if (!node.get(field).isTextual() || node.get(field).asText().isEmpty()) {
      throw new IllegalArgumentException("'" + field + "' must be a string that is not empty");
    }
    return node.get(field).asText();
  }

  public static int integer(JsonNode node, String field) {
    if (!node.path(field).isInt()) {
      throw new IllegalArgumentException("'" + field + "' must be an integer");
    }
    return node.get(field).asInt();
  }

  public static List<String> texts(JsonNode node, String field) {
    List<String> texts = new ArrayList<>();
    node.path(field).forEach(item -> texts.add(item.asText()));
    return Collections.unmodifiableList(texts);
  }

  public static Map<String, String> entries(JsonNode node, String field) {
    Map<String, String> entries = new TreeMap<>();
    JsonNode object = node.path(field);
    object.fieldNames().forEachRemaining(name -> entries.put(name, object.get(name).asText()));
    return Collections.unmodifiableMap(entries);
  }
}
