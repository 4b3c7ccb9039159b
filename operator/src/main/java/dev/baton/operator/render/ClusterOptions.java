package dev.baton.operator.render;

import static java.util.stream.Collectors.joining;

import dev.baton.api.config.EffectiveSpec;
import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.Sizes;
import dev.baton.operator.revision.Revision;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A cluster's Flink options: Baton's defaults, then the user's, then what Baton depends on. */
final class ClusterOptions {
  private static final String DEFAULT_JVM_OPTIONS = "env.java.default-opts.all";
  private static final String ARCHIVE = "jobmanager.archive.fs.dir";
  private static final String EVERY_INTERFACE = "0.0.0.0";

  /**
   * What Flink needs from Java 17 on. The image sets these in its own config.yaml, which Baton's
   * replaces.
   */
  private static final String MODULE_ACCESS =
      Stream.concat(
              Stream.of(
                      "java.base/sun.net.util",
                      "java.rmi/sun.rmi.registry",
                      "java.security.jgss/sun.security.krb5",
                      "jdk.compiler/com.sun.tools.javac.api",
                      "jdk.compiler/com.sun.tools.javac.file",
                      "jdk.compiler/com.sun.tools.javac.parser",
                      "jdk.compiler/com.sun.tools.javac.tree",
                      "jdk.compiler/com.sun.tools.javac.util")
                  .map("--add-exports=%s=ALL-UNNAMED"::formatted),
              Stream.of(
                      "java.io",
                      "java.lang",
                      "java.lang.reflect",
                      "java.net",
                      "java.nio",
                      "java.text",
                      "java.time",
                      "java.util",
                      "java.util.concurrent",
                      "java.util.concurrent.atomic",
                      "java.util.concurrent.locks",
                      "sun.nio.ch")
                  .map("--add-opens=java.base/%s=ALL-UNNAMED"::formatted))
          .collect(joining(" "));

  /**
   * Flink's defaults suit machines that start minutes apart, and each would delay a job's start.
   */
  private static final Map<String, String> QUICK_START =
      Map.of(
          // Before 1.20 these two are numbers of milliseconds, and take no unit.
          "cluster.registration.error-delay",
          "250",
          "cluster.registration.refused-registration-delay",
          "1000",
          "jobmanager.retrieve-taskmanager-hostname",
          "false",
          "slot.request.max-interval",
          "5 ms",
          "slotmanager.requirement-check.delay",
          "5 ms",
          "taskmanager.network.request-backoff.initial",
          "10");

  /** What Baton learns from the REST API must be fresh, and must not be forgotten. */
  private static final Map<String, String> RELIABLE_ANSWERS =
      Map.of(
          "rest.async.store-duration", "0",
          "rest.cache.checkpoint-statistics.timeout", "0",
          // Both are 180 days, since no timer of Flink's can exceed 248. Flink 2.3 has the second.
          "jobstore.expiration-time", "15552000",
          "completed-application-store.expiration-time", "180 d");

  /**
   * Samples have to be fresh, and the stop of an overloaded job must not queue behind full buffers.
   */
  private static final Map<String, String> AUTOSCALING =
      Map.of(
          "metrics.fetcher.update-interval",
          "2000",
          "taskmanager.network.memory.buffer-debloat.enabled",
          "true");

  private ClusterOptions() {}

  /** All but the options that a pod adds for itself, each under every spelling that Flink has. */
  static SortedMap<String, String> of(Placement placement, EffectiveSpec spec) {
    Map<String, String> options = defaults(placement.owner(), spec);
    if (placement.autoscaled()) {
      options.putAll(AUTOSCALING);
    }
    options.putAll(spec.options().asMap());
    options.keySet().removeIf(option -> !Revision.reachesFlink(option));
    options.merge(DEFAULT_JVM_OPTIONS, MODULE_ACCESS, (users, ours) -> ours + " " + users);
    options.putAll(required(spec, placement.flinkCluster().name()));
    if (options.remove(OptionKeys.SCHEDULER_MODE) != null) {
      options.put(OptionKeys.SCHEDULER, "adaptive");
    }
    if (spec.highAvailability()) {
      addHighAvailability(options, placement.flinkCluster(), spec);
    }
    InternalTls.addTo(options, placement, spec);
    Placement host = placement.host();
    if (host != null) {
      // Only the JobManager writes the archive, so the session's directory is the one that counts.
      options.remove(ARCHIVE);
      EffectiveSpec session = host.revision().effective();
      session
          .options()
          .get(ARCHIVE)
          .or(() -> archiveDirectory(session))
          .ifPresent(path -> options.put(ARCHIVE, path));
    }

    // Flink refuses a file that has a key twice, and the launch script appends these.
    options.remove("taskmanager.host");
    spec.secretOptions().stream().map(SecretFiles::option).forEach(options::remove);

    SortedMap<String, String> spelled = new TreeMap<>();
    options.forEach(
        (option, value) -> FlinkOptions.spellings(option).forEach(key -> spelled.put(key, value)));
    return spelled;
  }

  private static Map<String, String> defaults(Owner owner, EffectiveSpec spec) {
    Map<String, String> options = new TreeMap<>(QUICK_START);
    if (spec.program().isPresent()) {
      options.put("pipeline.name", owner.name());
      options.put("web.submit.enable", "false");
    }
    options.put("web.cancel.enable", "false");
    // After this time a standalone cluster fails each request for a slot at once, so a TaskManager
    // that Kubernetes is replacing would use up the job's restarts. With 0 the time never ends.
    options.put("resourcemanager.standalone.start-up-time", "0");

    archiveDirectory(spec).ifPresent(path -> options.put(ARCHIVE, path));
    return options;
  }

  private static Map<String, String> required(EffectiveSpec spec, String service) {
    Ports ports = Ports.of(spec.options());
    Map<String, String> options = new TreeMap<>(RELIABLE_ANSWERS);
    options.putAll(ports.asOptions());
    options.put("jobmanager.rpc.address", service);
    options.put("jobmanager.bind-host", EVERY_INTERFACE);
    options.put("taskmanager.bind-host", EVERY_INTERFACE);
    options.put("rest.address", service);
    options.put("rest.bind-address", EVERY_INTERFACE);
    options.put("rest.bind-port", Integer.toString(ports.rest()));
    options.put("jobmanager.memory.process.size", Sizes.format(spec.jobManager().memoryBytes()));
    options.put("taskmanager.memory.process.size", Sizes.format(spec.taskManager().memoryBytes()));
    options.put(OptionKeys.SLOTS, Integer.toString(spec.slotsPerTaskManager()));
    options.put(OptionKeys.PARALLELISM, Integer.toString(spec.parallelism()));
    options.put(
        "execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION");
    return options;
  }

  /**
   * A finished job deletes its checkpoints, so its archive is the only lasting proof of its end.
   */
  private static Optional<String> archiveDirectory(EffectiveSpec spec) {
    return spec.checkpointDirectory()
        .or(spec::savepointDirectory)
        .map(directory -> withoutEntropy(directory, spec.options()))
        .map(directory -> directory + (directory.endsWith("/") ? "" : "/") + "baton-archive");
  }

  /** Flink drops the entropy marker from the path of a snapshot's metadata, but not elsewhere. */
  private static String withoutEntropy(String directory, FlinkOptions options) {
    return options
        .get("s3.entropy.key")
        .filter(marker -> !marker.isEmpty())
        .map(Pattern::quote)
        // The first group takes the scheme and the bucket, whose names may contain the marker too.
        .map(marker -> "^([^/]*+(?://[^/]*+)?+.*?)(?:(?<=/)" + marker + "/|" + marker + ")")
        .map(pattern -> directory.replaceFirst(pattern, "$1"))
        .orElse(directory);
  }

  /** Ids that are never used again keep a cluster from reviving the graph of an earlier one. */
  private static void addHighAvailability(
      Map<String, String> options, Placement flinkCluster, EffectiveSpec spec) {
    options.put("kubernetes.cluster-id", flinkCluster.name());
    options.put("kubernetes.namespace", flinkCluster.owner().namespace());
    options.put("high-availability.cluster-id", flinkCluster.name());
    options.put(
        "high-availability.jobmanager.port", Integer.toString(Ports.of(spec.options()).rpc()));
    options.put("job-result-store.delete-on-commit", "false");
    // Each JobManager advertises its own pod's address, which the launch script adds.
    options.remove("jobmanager.rpc.address");
    options.remove("rest.address");
  }
}
