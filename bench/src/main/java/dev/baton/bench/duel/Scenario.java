package dev.baton.bench.duel;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.bench.ApacheTuning;
import dev.baton.bench.JobManifest;
import java.util.Locale;

/** What is measured, and on which job. */
enum Scenario {
  SAVEPOINT(1),
  LAST_STATE(1),
  WIDE(4),
  LARGE_STATE(1),
  LARGE_WIDE(4),
  /** Each upgrade changes the parallelism, from 4 to 2 or back, on one TaskManager. */
  LARGE_RESCALE(1),
  LARGE_UNDO(1),
  FIRST_START(1),
  FAILOVER(1),
  RECOVERY(1),
  DRAIN_JOBMANAGER(1),
  DRAIN_TASKMANAGER(1),
  NODE_LOSS(1),
  FROZEN_JOBMANAGER(1),
  FROZEN_TASKMANAGER(1),
  KEY_TYPE(1),
  STATE_CLASS(1),
  AGGREGATES(1),
  STATE_TYPE(1),
  FAILING_OPEN(1),
  FAILING_RECORDS(1),
  LATE_FAILURE(1);

  final int taskManagers;

  Scenario(int taskManagers) {
    this.taskManagers = taskManagers;
  }

  static Scenario named(String name) {
    return valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  boolean upgrades() {
    return this == SAVEPOINT
        || this == LAST_STATE
        || this == WIDE
        || (hasLargeState() && !hasBadVersion());
  }

  boolean hasLargeState() {
    return this == LARGE_STATE || this == LARGE_WIDE || this == LARGE_RESCALE || this == LARGE_UNDO;
  }

  /**
   * Whether the jobs run side by side. A node's fault would hit every job on it, and one large
   * job's compactions would take the cores during another's gap.
   */
  boolean takesTurns() {
    return !needsNodes() && !hasLargeState();
  }

  private boolean needsNodes() {
    return this == DRAIN_JOBMANAGER || this == DRAIN_TASKMANAGER || this == NODE_LOSS;
  }

  boolean hasBadVersion() {
    return switch (this) {
      case KEY_TYPE,
          STATE_CLASS,
          AGGREGATES,
          STATE_TYPE,
          FAILING_OPEN,
          FAILING_RECORDS,
          LATE_FAILURE,
          LARGE_UNDO ->
          true;
      default -> false;
    };
  }

  /** Turns the scenario's job into its bad version. */
  void addMistake(ObjectNode job) {
    ArrayNode arguments = job.withArray("/args");
    switch (this) {
      case KEY_TYPE -> arguments.add("--mistake").add("key-type");
      case STATE_TYPE, LARGE_UNDO -> arguments.add("--mistake").add("state-type");
      case FAILING_OPEN -> arguments.add("--mistake").add("open");
      case FAILING_RECORDS -> arguments.add("--mistake").add("records");
      case LATE_FAILURE -> arguments.add("--crash-after-checkpoints").add("3");
      case AGGREGATES -> arguments.add("--aggregates").add("2");
      case STATE_CLASS -> {
        job.put("jarURI", "local:///opt/flink/jobs/job.jar");
        arguments.set(arguments.size() - 1, "");
      }
      default -> throw new IllegalStateException(this + " has no bad version");
    }
  }

  ObjectNode manifest(String apiVersion, String name, String storage, String line) {
    ObjectNode manifest = JobManifest.of(apiVersion, name, storage);
    ObjectNode spec = manifest.withObject("/spec");
    ObjectNode job = spec.withObject("/job");
    ObjectNode options = spec.withObject("/flinkConfiguration");
    boolean isApache = apiVersion.startsWith("flink.apache.org/");
    String image = this == WIDE ? "bench-job-wide" : hasLargeState() ? "bench-job-s3" : "bench-job";
    spec.put("image", image + ":" + line).put("flinkVersion", "v" + line.replace('.', '_'));
    if (isApache) {
      ApacheTuning.forNewClusters(spec);
      addHighAvailability(options, storage);
    }
    // The Apache operator's last-state rests on high availability, so both get it.
    if (this == LAST_STATE || hasLargeState() || this == FAILOVER) {
      job.put("upgradeMode", "last-state");
      addHighAvailability(options, storage);
    }
    if (hasBadVersion()) {
      job.put("entryClass", "dev.baton.testjob." + (this == AGGREGATES ? "QueryJob" : "TestJob"));
      job.withArray("/args")
          .add("--switchboard")
          .add("/flink-data/" + storage.substring(0, storage.indexOf('/')));
      if (this == STATE_CLASS) {
        job.put("jarURI", "local:///opt/flink/basket/job.jar");
        job.withArray("/args").add("--state-class").add("Basket");
      }
      if (isApache) {
        // Its rollback is off by default, and rests on high availability. It waits 5 min by
        // default; a good version of this job needs nearly all of these 30 s.
        options
            .put("kubernetes.operator.deployment.rollback.enabled", "true")
            .put("kubernetes.operator.deployment.readiness.timeout", "30s");
      }
    }
    if (needsNodes()) {
      // The operators are on the first node.
      spec.withObject(
              "/podTemplate/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution")
          .withArray("/nodeSelectorTerms")
          .addObject()
          .withArray("/matchFields")
          .addObject()
          .put("key", "metadata.name")
          .put("operator", "NotIn")
          .withArray("/values")
          .add("lab");
    }
    if (this == WIDE) {
      job.put("parallelism", taskManagers);
      options.put("taskmanager.numberOfTaskSlots", "1");
    }
    if (hasLargeState()) {
      job.put("entryClass", "dev.baton.testjob.BallastJob");
      job.put("parallelism", this == LARGE_RESCALE ? 4 : taskManagers);
      spec.withObject("/taskManager/resource")
          .put("memory", this == LARGE_WIDE ? "1280m" : "3072m");
      options
          .put("taskmanager.numberOfTaskSlots", this == LARGE_RESCALE ? "4" : "1")
          .put("state.backend.type", "rocksdb")
          .put("execution.checkpointing.incremental", "true")
          .put("execution.checkpointing.interval", "10s")
          .put("state.checkpoints.dir", "s3://state/" + storage + "/checkpoints")
          .put("state.savepoints.dir", "s3://state/" + storage + "/savepoints")
          .put("s3.endpoint", "http://s3:9000")
          .put("fs.s3a.endpoint.region", "us-east-1")
          .put("s3.path.style.access", "true")
          .put("s3.access-key", "example-access")
          .put("s3.secret-key", "example-secret")
          .put(
              "fs.s3a.aws.credentials.provider",
              "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider");
    }
    return manifest;
  }

  private static void addHighAvailability(ObjectNode options, String storage) {
    options
        .put("high-availability.type", "kubernetes")
        .put("high-availability.storageDir", "file:///flink-data/" + storage + "/ha");
  }
}
