package dev.baton.submitter.open;

import dev.baton.submitter.graph.Backend;
import dev.baton.submitter.graph.BuiltGraph;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;

/**
 * A Flink cluster in this process. Of the real cluster's options it gets only those for loading
 * classes, so it knows no state directory, no archive, no high availability and no metric reporter.
 */
final class LocalCluster implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";

  private final MiniCluster cluster;

  LocalCluster(BuiltGraph graph) {
    cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(options(graph))
                .setNumSlotsPerTaskManager(1)
                .build());
  }

  private static Configuration options(BuiltGraph graph) {
    Configuration options = new Configuration();
    graph
        .clusterOptions()
        .toMap()
        .forEach(
            (key, value) -> {
              if (key.startsWith("classloader.")) {
                options.setString(key, value);
              }
            });
    // The task must be the class that this process has, even if the job's class path has it too.
    List<String> parentFirst =
        new ArrayList<>(
            graph.clusterOptions().get(CoreOptions.ALWAYS_PARENT_FIRST_LOADER_PATTERNS_ADDITIONAL));
    parentFirst.add(OpeningTask.class.getPackage().getName() + ".");
    options.set(CoreOptions.ALWAYS_PARENT_FIRST_LOADER_PATTERNS_ADDITIONAL, parentFirst);

    Arrays.asList(
            "rest.address", "rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host")
        .forEach(key -> options.setString(key, LOOPBACK));
    options.setString("rest.bind-port", "0");
    options.setString("web.submit.enable", "false");
    options.setString("security.delegation.tokens.enabled", "false");
    options.setString("taskmanager.memory.network.min", "1 mb");
    options.setString("taskmanager.memory.network.max", "1 mb");
    // An operator that hangs is left behind, and is no reason to end the TaskManager.
    options.setString("task.cancellation.timeout", "0");

    // Backends differ in the changes that they accept. One of the user's own could touch anything.
    Backend.Kind backend = graph.backend().kind();
    options.setString(
        "state.backend.type",
        (backend == Backend.Kind.OTHER ? Backend.Kind.HASHMAP : backend).option());
    options.setString("state.backend.rocksdb.memory.managed", "false");
    options.setString("state.backend.forst.memory.managed", "false");
    options.setString("state.backend.forst.primary-dir", "local-dir");
    // Only with this does ForSt restore a handle that is not incremental.
    options.setString("state.backend.forst.timer-service.factory", "HEAP");
    return options;
  }

  /** Starts the cluster and the job, and completes when the job has ended. */
  CompletableFuture<JobResult> run(JobGraph job) throws Exception {
    cluster.start();
    // Its parameter is a JobGraph in Flink 1, and an ExecutionPlan in Flink 2.
    Method submit =
        Arrays.stream(MiniCluster.class.getMethods())
            .filter(method -> method.getName().equals("submitJob"))
            .filter(method -> method.getParameterCount() == 1)
            .findFirst()
            .orElseThrow(() -> new NoSuchMethodException("MiniCluster.submitJob"));
    return ((CompletableFuture<?>) submit.invoke(cluster, job))
        .thenCompose(submitted -> cluster.requestJobResult(job.getJobID()));
  }

  /** Does not wait, since an operator may not return. */
  @Override
  public void close() {
    CompletableFuture<Void> unused = cluster.closeAsync();
  }
}
