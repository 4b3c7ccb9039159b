package dev.baton.submitter.graph;

import dev.baton.submitter.report.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.jobgraph.JobVertex;

/** The parallelism that the JobManager will give each vertex, and the slots which that takes. */
public final class Parallelism {
  private final JobGraph graph;
  private final Map<String, String> overrides = new HashMap<>();
  private final boolean adaptive;
  private final int byDefault;

  Parallelism(JobGraph graph, Configuration cluster) {
    this.graph = graph;
    overrides.putAll(cluster.get(PipelineOptions.PARALLELISM_OVERRIDES));
    overrides.putAll(graph.getJobConfiguration().get(PipelineOptions.PARALLELISM_OVERRIDES));
    adaptive = cluster.getString("jobmanager.scheduler", "").equalsIgnoreCase("adaptive");
    byDefault = cluster.get(CoreOptions.DEFAULT_PARALLELISM);
  }

  public int of(JobVertex vertex) {
    String override = overrides.get(vertex.getID().toHexString());
    return Math.max(1, override == null ? vertex.getParallelism() : Integer.parseInt(override));
  }

  /** Whether the JobManager would do this depends on its version and on its own options. */
  void applyOverrides() {
    for (JobVertex vertex : graph.getVertices()) {
      if (overridden(vertex)) {
        vertex.setParallelism(of(vertex));
      }
    }
  }

  private boolean overridden(JobVertex vertex) {
    return overrides.containsKey(vertex.getID().toHexString());
  }

  /** The fewest slots on which the job starts. */
  public int leastSlots() {
    return graph.getJobType() != JobType.STREAMING ? 1 : slots(vertex -> adaptive ? 1 : of(vertex));
  }

  /** The slots that the job takes if it can have them. */
  public int fullSlots() {
    return graph.getJobType() != JobType.STREAMING ? byDefault : slots(this::of);
  }

  private int slots(ToIntFunction<JobVertex> width) {
    Map<Object, Integer> slotsByGroup = new HashMap<>();
    for (JobVertex vertex : graph.getVertices()) {
      slotsByGroup.merge(
          vertex.getSlotSharingGroup().getSlotSharingGroupId(),
          width.applyAsInt(vertex),
          Math::max);
    }
    return slotsByGroup.values().stream().mapToInt(Integer::intValue).sum();
  }

  /**
   * The vertices that another default parallelism would change. Empty if it could change more than
   * their parallelism, so that only running main() again gives the right job.
   */
  public Optional<List<String>> scalable() {
    if (!adaptive || graph.getJobType() != JobType.STREAMING) {
      return Optional.empty();
    }
    List<String> scalable = new ArrayList<>();
    for (JobVertex vertex : graph.getVertices()) {
      if (overridden(vertex) || of(vertex) != byDefault) {
        continue;
      }
      if (!vertex.isParallelismConfigured()) {
        scalable.add(vertex.getID().toHexString());
      } else if (vertex.getOperatorIDs().size() > 1) {
        // An operator that follows the default may be chained to the one that does not.
        return Optional.empty();
      }
    }
    return Optional.of(scalable).filter(vertices -> !vertices.isEmpty());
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
