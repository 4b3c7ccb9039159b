package dev.baton.submitter.query;

import dev.baton.submitter.attempt.Json;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.flink.api.dag.Pipeline;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;

/** What each operator of a job computes. It is empty unless the job has SQL or the Table API. */
public final class Query {
  public static final Query NONE = new Query(Collections.emptyMap());

  /** By operator id. */
  final Map<String, Computation> operators;

  private Query(Map<String, Computation> operators) {
    this.operators = operators;
  }

  /**
   * Reads a built job.
   *
   * @param nodes the pipeline's, by operator id
   * @param mask removes secrets, since the result is written to storage
   */
  public static Query of(
      Pipeline pipeline, Map<String, StreamNode> nodes, UnaryOperator<String> mask) {
    if (!(pipeline instanceof StreamGraph)) {
      return NONE;
    }
    StreamGraph graph = (StreamGraph) pipeline;
    QueryReader reader = new QueryReader(graph, mask);
    if (graph.getStreamNodes().stream().noneMatch(node -> reader.description(node).isPresent())) {
      return NONE;
    }
    Map<Integer, String> ids = new HashMap<>();
    nodes.forEach((id, node) -> ids.put(node.getId(), id));
    Map<String, Computation> operators = new TreeMap<>();
    nodes.forEach(
        (id, node) -> {
          // A uid of the author's says by itself whose state is whose.
          if (node.getTransformationUID() == null || reader.description(node).isPresent()) {
            operators.put(id, reader.computation(node, ids));
          }
        });
    return new Query(operators);
  }

  /** Reads what {@link #toJson} wrote; anything else is no query. */
  public static Query parse(JsonNode json) {
    Map<String, Computation> operators = new TreeMap<>();
    json.fieldNames().forEachRemaining(id -> operators.put(id, Computation.parse(json.get(id))));
    return new Query(operators);
  }

  public JsonNode toJson() {
    ObjectNode json = Json.object();
    operators.forEach((id, computation) -> json.set(id, computation.toJson()));
    return json;
  }

  public Query without(Set<String> ids) {
    Map<String, Computation> rest = new TreeMap<>(operators);
    rest.keySet().removeAll(ids);
    return new Query(rest);
  }

  public boolean isEmpty() {
    return operators.isEmpty();
  }
}
