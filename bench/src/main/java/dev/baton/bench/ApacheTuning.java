package dev.baton.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** What makes a job start and restart soonest under the Apache operator. */
public final class ApacheTuning {
  /** Those that Baton gives its own JobManagers and TaskManagers. */
  private static final String JVM_OPTIONS =
      "-XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=12000"
          + " -XX:Tier4CompileThreshold=300000 -XX:Tier4BackEdgeThreshold=800000"
          + " -XX:MetaspaceSize=128m";

  private ApacheTuning() {}

  /** For a job with high availability that is to get new clusters. */
  public static void forNewClusters(ObjectNode spec) {
    // In native mode the TaskManagers start only once the JobManager has. But a standalone Flink 2
    // ignores the pod's address, and its TaskManagers wait for the DNS cache to let go of the name.
    if (spec.path("flinkVersion").asText().startsWith("v1_")) {
      spec.put("mode", "standalone");
      // That mode mounts an empty volume over usrlib.
      spec.withObject("/job").put("jarURI", "local:///opt/flink/jobs/job.jar");
    }
    withShortDelays(spec)
        .put("high-availability.kubernetes.leader-election.lease-duration", "5 s")
        .put("high-availability.kubernetes.leader-election.renew-deadline", "4 s")
        .put("high-availability.kubernetes.leader-election.retry-period", "1 s");
  }

  /**
   * For a job that is to be rescaled in its cluster, which takes native mode. It gets the shortest
   * windows that Flink's metrics allow, no cool-down, and what Baton sets on an autoscaled cluster.
   */
  public static void forAutoscaling(ObjectNode spec) {
    withShortDelays(spec)
        .put("jobmanager.scheduler", "adaptive")
        .put("jobmanager.adaptive-scheduler.scaling-interval.min", "0s")
        .put("metrics.fetcher.update-interval", "2000")
        .put("taskmanager.network.memory.buffer-debloat.enabled", "true")
        .put("job.autoscaler.stabilization.interval", "10s")
        .put("job.autoscaler.metrics.window", "30s")
        .put("job.autoscaler.scale-down.interval", "1min")
        .put("job.autoscaler.restart.time", "10s")
        .put("job.autoscaler.catch-up.duration", "30s")
        .put("job.autoscaler.utilization.max", "0.9")
        .put("job.autoscaler.scaling.effectiveness.detection.enabled", "true");
  }

  /** Adds the JVM options too, and returns the spec's Flink options. */
  private static ObjectNode withShortDelays(ObjectNode spec) {
    return spec.withObject("/flinkConfiguration")
        .put("env.java.opts.all", JVM_OPTIONS)
        .put("cluster.registration.error-delay", "250")
        .put("cluster.registration.refused-registration-delay", "1000")
        .put("jobmanager.retrieve-taskmanager-hostname", "false")
        .put("slot.request.max-interval", "5 ms")
        .put("slotmanager.requirement-check.delay", "5 ms")
        .put("taskmanager.network.request-backoff.initial", "10");
  }
}
