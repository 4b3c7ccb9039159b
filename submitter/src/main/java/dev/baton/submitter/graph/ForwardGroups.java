package dev.baton.submitter.graph;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.runtime.jobgraph.JobEdge;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;

/**
 * The vertices that forward edges join, which must have one parallelism. Between unequal ends Flink
 * rebalances, which reorders the records, or leaves some of the consumers without any.
 */
final class ForwardGroups {
  private ForwardGroups() {}

  static List<Set<JobVertex>> of(JobGraph graph) {
    List<Set<JobVertex>> groups = new ArrayList<>();
    for (JobVertex vertex : graph.getVerticesSortedTopologicallyFromSources()) {
      Set<JobVertex> joined = new LinkedHashSet<>();
      for (JobEdge edge : vertex.getInputs()) {
        if (edge.isForward()) {
          JobVertex producer = edge.getSource().getProducer();
          groups.stream().filter(group -> group.contains(producer)).forEach(joined::addAll);
          groups.removeIf(group -> group.contains(producer));
        }
      }
      joined.add(vertex);
      groups.add(joined);
    }
    return groups;
  }
}
