package dev.baton.submitter.graph;

import dev.baton.submitter.report.Problem;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.jobgraph.JobVertex;

/** The parallelism that the JobManager will give each vertex, and the slots which that takes. */
public final class Parallelism {
  private final JobGraph graph;
  private final Map<String, String> overrides = new HashMap<>();
  private final boolean adaptive;

  Parallelism(JobGraph graph, Configuration cluster) {
    this.graph = graph;
    overrides.putAll(cluster.get(PipelineOptions.PARALLELISM_OVERRIDES));
    overrides.putAll(graph.getJobConfiguration().get(PipelineOptions.PARALLELISM_OVERRIDES));
    adaptive = cluster.getString("jobmanager.scheduler", "").equalsIgnoreCase("adaptive");
  }

  public int of(JobVertex vertex) {
    String override = overrides.get(vertex.getID().toHexString());
    return Math.max(1, override == null ? vertex.getParallelism() : Integer.parseInt(override));
  }

  /** The fewest slots on which the job starts. */
  public int leastSlots() {
    if (graph.getJobType() != JobType.STREAMING) {
      return 1;
    }
    Map<Object, Integer> slotsByGroup = new HashMap<>();
    for (JobVertex vertex : graph.getVertices()) {
      slotsByGroup.merge(
          vertex.getSlotSharingGroup().getSlotSharingGroupId(),
          adaptive ? 1 : of(vertex),
          Math::max);
    }
    return slotsByGroup.values().stream().mapToInt(Integer::intValue).sum();
  }

  /** The JobManager would find this only after the old job has stopped. */
  void verify() throws Problem {
    for (JobVertex vertex : graph.getVertices()) {
      int parallelism = of(vertex);
      int max = vertex.getMaxParallelism();
      if (max > 0 && parallelism > max && !graph.isDynamic()) {
        throw new Problem(
            "The parallelism of '"
                + vertex.getName()
                + "' is "
                + parallelism
                + ", above its max parallelism of "
                + max
                + ". Lower the parallelism.");
      }
    }
  }
}
