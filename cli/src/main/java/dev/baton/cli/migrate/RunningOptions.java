package dev.baton.cli.migrate;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.OptionMaps;
import dev.baton.api.spec.DepthLimitedJson;
import dev.baton.cli.convert.FlinkConfigFile;
import dev.baton.cli.convert.OldDefaults;
import dev.baton.cli.convert.OldKind;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The options that the old job runs with, without those that belong to its present cluster. */
final class RunningOptions {
  /** What Flink and the old operators work out for each cluster, or from fields of the spec. */
  private static final Pattern OF_ONE_CLUSTER =
      Pattern.compile(
          String.join(
              "|",
              "(kubernetes\\.)?internal\\..*",
              "kubernetes\\.pod-template-file.*",
              "kubernetes\\.jobmanager\\.(replicas|owner\\.reference.*|annotations.*)",
              "(jobmanager\\.(rpc|web)|taskmanager\\.(rpc|data)|(blob|query)\\.server)\\.port",
              "(high-availability\\.jobmanager|metrics\\.internal\\.query-service)\\.port",
              "jobmanager\\.resource-id|process\\.jobmanager\\.working-dir|web\\.(tmpdir|log\\.path)",
              "job-result-store\\.storage-path",
              "execution\\.(attached|shutdown-on-application-finish|submit-failed-job-on-application-error)",
              Pattern.quote(OptionKeys.IGNORE_UNCLAIMED_STATE),
              Pattern.quote(OptionKeys.PARALLELISM_OVERRIDES)));

  /** A JobManager reports these as it has divided its memory, whether or not they were set. */
  private static final Pattern DIVIDED_MEMORY =
      Pattern.compile(
          "jobmanager\\.memory\\.((heap|off-heap|jvm-metaspace)\\.size|jvm-overhead\\.(min|max))");

  /** The Spotify and Lyft operators compute these, and so does the conversion. */
  private static final Pattern COMPUTED =
      Pattern.compile(
          "taskmanager\\.numberOfTaskSlots|rest\\.port|parallelism\\.default|(job|task)manager\\.(heap\\.size|memory\\.process\\.size)");

  private static final String ANNOTATIONS = "kubernetes.jobmanager.annotations";

  private final KubernetesClient client;
  private final OldKind oldKind;
  private final String cluster;
  private final JsonNode spec;

  /**
   * @param cluster the name of the resource that has the JobManager
   * @param spec the old job's
   */
  RunningOptions(KubernetesClient client, OldKind oldKind, String cluster, JsonNode spec) {
    this.client = client;
    this.oldKind = oldKind;
    this.cluster = cluster;
    this.spec = spec;
  }

  OldDefaults read() {
    Optional<FlinkOptions> running =
        oldKind.isApache() ? fromConfigMap().or(this::fromJobManager) : fromJobManager();
    return running
        .map(this::withoutClusterSpecifics)
        .map(
            options ->
                new OldDefaults(options, "the running job's configuration", changed(options)))
        .orElseGet(() -> OldDefaults.unknown(List.of(unreadable())));
  }

  private String unreadable() {
    return "The running job's configuration could not be read from "
        + (oldKind.isApache() ? "the ConfigMap flink-config-" + cluster + " or " : "")
        + "the proxy of the Service "
        + service()
        + ". What the job has from the old operator's defaults or from its image, such as a state backend, is NOT carried. Get the right to read it, or set those options in the old resource first.";
  }

  /**
   * The ConfigMap holds what the pods were started with, and no NetworkPolicy can block reading it.
   */
  private Optional<FlinkOptions> fromConfigMap() {
    return get("configmaps/flink-config-" + cluster).flatMap(FlinkConfigFile::in);
  }

  private Optional<FlinkOptions> fromJobManager() {
    return get("services/" + service() + "/proxy/jobmanager/config")
        .filter(JsonNode::isArray)
        .map(
            entries -> {
              ObjectNode options = DepthLimitedJson.mapper().createObjectNode();
              entries.forEach(
                  entry -> options.set(entry.path("key").asText(), entry.path("value")));
              options
                  .properties()
                  .removeIf(each -> DIVIDED_MEMORY.matcher(each.getKey()).matches());
              return FlinkOptions.of(options);
            });
  }

  private String service() {
    return switch (oldKind) {
      case APACHE, APACHE_SESSION_JOB, APACHE_BLUE_GREEN -> cluster + "-rest:rest";
      case SPOTIFY -> cluster + "-jobmanager:ui";
      case LYFT -> cluster + ":ui";
    };
  }

  private Optional<JsonNode> get(String path) {
    try {
      String answer = client.raw("/api/v1/namespaces/" + client.getNamespace() + "/" + path);
      return answer == null
          ? Optional.empty()
          : Optional.of(DepthLimitedJson.mapper().readTree(answer));
    } catch (KubernetesClientException | JsonProcessingException unreadable) {
      return Optional.empty();
    }
  }

  private FlinkOptions withoutClusterSpecifics(FlinkOptions running) {
    Map<String, String> options = new TreeMap<>(running.asMap());
    options.keySet().removeIf(OF_ONE_CLUSTER.asMatchPredicate());
    if (!oldKind.isApache()) {
      options.keySet().removeIf(COMPUTED.asMatchPredicate());
    }
    // Baton names a job after its resource too.
    options.remove("pipeline.name", cluster);
    // The Apache operator adds an annotation of its own to those that are set.
    Map<String, String> own = OptionMaps.of(own(), ANNOTATIONS);
    OptionMaps.of(running, ANNOTATIONS)
        .forEach(
            (key, value) -> {
              if (!key.contains("flink.apache.org/") && !own.containsKey(key)) {
                options.put(ANNOTATIONS + "." + key, value);
              }
            });
    return FlinkOptions.of(OldDefaults.tree(options));
  }

  /**
   * Notes the options whose running values differ from the spec. It gives only their names, since a
   * value may be secret. A session job gets no note, because it may well differ from its session.
   */
  private List<String> changed(FlinkOptions running) {
    FlinkOptions own = own();
    List<String> names =
        running.asMap().entrySet().stream()
            .filter(option -> !option.getValue().matches("\\*+"))
            .filter(
                option ->
                    !own.get(option.getKey()).orElse(option.getValue()).equals(option.getValue()))
            .map(Map.Entry::getKey)
            .toList();
    return names.isEmpty() || oldKind == OldKind.APACHE_SESSION_JOB
        ? List.of()
        : List.of(
            "The job runs with other values than its spec has, and the spec's are carried: "
                + String.join(", ", names)
                + ".");
  }

  private FlinkOptions own() {
    return FlinkOptions.of(spec.at(oldKind.options()));
  }
}
