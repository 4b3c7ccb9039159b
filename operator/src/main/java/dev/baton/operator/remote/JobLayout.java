package dev.baton.operator.remote;

import dev.baton.operator.autoscale.Topology;
import java.util.List;
import java.util.Map;

/**
 * What has to be known of a job before its counters can be asked for.
 *
 * @param sourceMetrics by the id of a source, the names of its counts of records and of its backlog
 */
public record JobLayout(Topology topology, Map<String, List<String>> sourceMetrics) {
  List<String> metricsOf(Topology.Vertex vertex) {
    return sourceMetrics.getOrDefault(vertex.id(), List.of());
  }
}
