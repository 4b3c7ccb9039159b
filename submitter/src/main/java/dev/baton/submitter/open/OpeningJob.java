package dev.baton.submitter.open;

import dev.baton.submitter.graph.BuiltGraph;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.jobgraph.JobVertexID;
import org.apache.flink.runtime.jobmanager.scheduler.SlotSharingGroup;

/**
 * A job with an {@link OpeningTask} for each operator, and nothing else of the real job's graph. It
 * has the real job's code in a class loader of its own, so that, as on a TaskManager, an operator
 * sees no static field that main() has set.
 */
final class OpeningJob {
  private static final String NAME = "baton-open-operators";

  /** The options that operators read. None of them names a place in the job's storage. */
  private static final Pattern KEPT_OPTIONS =
      Pattern.compile(
          "(pipeline|table|execution\\.async-state)\\..*|execution\\.checkpointing\\.interval");

  private OpeningJob() {}

  static JobGraph build(BuiltGraph built, Map<JobVertexID, Opening> openings)
      throws IOException, ClassNotFoundException {
    JobGraph real = built.jobGraph();
    JobGraph job = new JobGraph(NAME);
    job.setJobType(JobType.STREAMING);
    job.setExecutionConfig(real.getSerializedExecutionConfig().deserializeValue(built.loader()));
    real.getJobConfiguration()
        .toMap()
        .forEach(
            (key, value) -> {
              if (KEPT_OPTIONS.matcher(key).matches()) {
                job.getJobConfiguration().setString(key, value);
              }
            });
    real.getUserArtifacts().forEach(job::addUserArtifact);

    List<URL> classPath = new ArrayList<>();
    for (Path jar : real.getUserJars()) {
      classPath.add(new File(jar.getPath()).toURI().toURL());
    }
    classPath.addAll(real.getClasspaths());
    job.setClasspaths(classPath);

    SlotSharingGroup slot = new SlotSharingGroup();
    openings.forEach(
        (id, opening) -> {
          JobVertex vertex = new JobVertex(opening.config.getOperatorName(), id);
          vertex.setInvokableClass(OpeningTask.class);
          vertex.setParallelism(1);
          vertex.setMaxParallelism(opening.maxParallelism);
          vertex.setSlotSharingGroup(slot);
          job.addVertex(vertex);
        });
    return job;
  }
}
