package dev.baton.bench.duel;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** What makes a job restart soonest under the Apache operator, given high availability. */
final class ApacheTuning {
  /** Those that Baton gives its own JobManagers and TaskManagers. */
  private static final String JVM_OPTIONS =
      "-XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=12000"
          + " -XX:Tier4CompileThreshold=300000 -XX:Tier4BackEdgeThreshold=800000"
          + " -XX:MetaspaceSize=128m";

  private ApacheTuning() {}

  static void addTo(ObjectNode spec) {
    // In native mode the TaskManagers start only once the JobManager has. But a standalone Flink 2
    // ignores the pod's address, and its TaskManagers wait for the DNS cache to let go of the name.
    if (spec.path("flinkVersion").asText().startsWith("v1_")) {
      spec.put("mode", "standalone");
      // That mode mounts an empty volume over usrlib.
      spec.withObject("/job").put("jarURI", "local:///opt/flink/jobs/job.jar");
    }
    spec.withObject("/flinkConfiguration")
        .put("high-availability.kubernetes.leader-election.lease-duration", "5 s")
        .put("high-availability.kubernetes.leader-election.renew-deadline", "4 s")
        .put("high-availability.kubernetes.leader-election.retry-period", "1 s")
        .put("env.java.opts.all", JVM_OPTIONS)
        .put("cluster.registration.error-delay", "250")
        .put("cluster.registration.refused-registration-delay", "1000")
        .put("jobmanager.retrieve-taskmanager-hostname", "false")
        .put("slot.request.max-interval", "5 ms")
        .put("slotmanager.requirement-check.delay", "5 ms")
        .put("taskmanager.network.request-backoff.initial", "10");
  }
}
