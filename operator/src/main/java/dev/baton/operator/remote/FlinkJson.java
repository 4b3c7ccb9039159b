package dev.baton.operator.remote;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.runtime.rest.util.RestMapperUtils;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.DeserializationFeature;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;

/** Reads and writes Flink's message classes, whose annotations only its own Jackson sees. */
final class FlinkJson {
  // Flink 1.x leaves out counts that the 2.x classes hold as primitives.
  private static final ObjectMapper MAPPER =
      RestMapperUtils.getFlexibleObjectMapper()
          .copy()
          .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES);

  private FlinkJson() {}

  static <T> T read(String json, Class<T> type) {
    try {
      return MAPPER.readValue(json, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static JsonNode tree(String json) {
    return read(json, JsonNode.class);
  }

  static String write(Object message) {
    try {
      return MAPPER.writeValueAsString(message);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
