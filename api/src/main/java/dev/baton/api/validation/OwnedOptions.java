package dev.baton.api.validation;

import dev.baton.api.config.OptionKeys;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The options that a spec may not set, because Baton sets them or cannot keep its promises with
 * them.
 *
 * <p>{@link #table} lists them, each group with its reason and the values that are harmless. Any
 * other value is refused for an {@code owned} option, and replaced with a warning for an {@code
 * overruled} one. All options under {@code $internal.} are refused too.
 */
final class OwnedOptions {
  /**
   * Why an option is refused.
   *
   * @param harmless the values that say what Baton does anyway, in lower case
   * @param overruled whether Baton's value can replace the user's without harm, so that a warning
   *     is enough
   */
  record Owned(String advice, Set<String> harmless, boolean overruled) {
    boolean allows(String value) {
      return harmless.contains(value.toLowerCase(Locale.ROOT));
    }
  }

  private static final Map<String, Owned> OWNED = table();

  private OwnedOptions() {}

  static Optional<Owned> find(String newestKey) {
    return Optional.ofNullable(
        newestKey.startsWith("$internal.")
            ? owned("it is internal to Flink")
            : OWNED.get(newestKey));
  }

  private static Map<String, Owned> table() {
    Map<String, Owned> table = new HashMap<>();
    put(
        table,
        owned("every cluster gets its own address"),
        "jobmanager.rpc.address",
        "rest.address",
        "taskmanager.host");
    put(
        table,
        owned("Flink must listen on the pod's address", "0.0.0.0"),
        "jobmanager.bind-host",
        "taskmanager.bind-host",
        "rest.bind-address");
    put(
        table,
        owned("it follows the matching .port option, which you may set"),
        "rest.bind-port",
        "jobmanager.rpc.bind-port",
        "taskmanager.rpc.bind-port",
        "taskmanager.data.bind-port");
    put(
        table,
        overruled("Baton needs fresh and lasting answers from Flink", "0"),
        "rest.async.store-duration",
        "rest.cache.checkpoint-statistics.timeout");
    put(
        table,
        overruled("Flink must not forget that the job ended"),
        "jobstore.expiration-time",
        "completed-application-store.expiration-time");
    put(
        table,
        owned("every cluster gets its own id"),
        "kubernetes.cluster-id",
        "high-availability.cluster-id");
    put(table, owned("every TaskManager needs its own id"), "taskmanager.resource-id");
    put(table, owned("the pods run in the resource's namespace"), "kubernetes.namespace");
    put(
        table,
        owned(
            "the job is submitted to the cluster that Baton starts",
            "kubernetes-application",
            "kubernetes-session"),
        "execution.target");
    put(
        table,
        owned("the job must outlive its submitter", "false"),
        "execution.shutdown-on-attached-exit");
    put(table, owned("the jar is named by spec.job.jarURI"), "pipeline.jars");
    put(
        table,
        owned(
            "it restores the newest state; to start from a savepoint, set spec.job.initialSavepointPath"),
        "execution.state-recovery.path");
    put(
        table,
        overruled("checkpoints must outlive the job to be restored", "retain_on_cancellation"),
        "execution.checkpointing.externalized-checkpoint-retention");
    put(
        table,
        owned("each run needs its own checkpoint directory", "true"),
        "execution.checkpointing.create-subdir");
    put(
        table,
        overruled("a standby JobManager must never run an ended job again", "false"),
        "job-result-store.delete-on-commit");
    put(
        table,
        overruled("only the cluster's own processes may use its RPC and blob ports", "true"),
        OptionKeys.INTERNAL_TLS,
        "blob.service.ssl.enabled");
    return Map.copyOf(table);
  }

  private static Owned owned(String reason, String... harmless) {
    return new Owned("Baton owns this option, so remove it: " + reason, Set.of(harmless), false);
  }

  private static Owned overruled(String reason, String... harmless) {
    return new Owned(
        "is replaced by Baton's own value, so remove it: " + reason, Set.of(harmless), true);
  }

  private static void put(Map<String, Owned> table, Owned owned, String... keys) {
    Stream.of(keys).forEach(key -> table.put(key, owned));
  }
}
