package dev.baton.operator.remote;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.flink.runtime.jobgraph.JobResourceRequirements;
import org.apache.flink.runtime.jobgraph.JobVertexID;
import org.apache.flink.runtime.jobgraph.JobVertexResourceRequirements;
import org.apache.flink.runtime.rest.messages.job.JobResourceRequirementsBody;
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

  /** What the adaptive scheduler is asked to give each vertex of a job. */
  static Map<JobVertexID, JobVertexResourceRequirements> requirements(String json) {
    return read(json, JobResourceRequirementsBody.class)
        .asJobResourceRequirements()
        .map(JobResourceRequirements::getJobVertexParallelisms)
        .orElse(Map.of());
  }

  static String write(Object message) {
    try {
      return MAPPER.writeValueAsString(message);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
