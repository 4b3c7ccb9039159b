package dev.baton.cli.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Gathers the pod settings that a FlinkCluster spreads over many fields into a template for each
 * role.
 */
final class SpotifyPods {
  private SpotifyPods() {}

  /**
   * Returns the environment of the container that ran the program, and leaves the source unchanged.
   */
  static Variables programsVariables(ConversionDraft draft) {
    ConversionDraft copy = new ConversionDraft(draft.peek(""), "spec");
    ObjectNode container = JsonNodeFactory.instance.objectNode();
    container
        .withArrayProperty("env")
        .addObject()
        .put("name", "FLINK_JM_ADDR")
        .putObject("valueFrom");
    append(container, "env", copy.take("/envVars"));
    hadoop(copy, container);
    gcp(copy, container);
    return new Variables(container.path("env"), copy.take("/envFrom"));
  }

  static void apply(ConversionDraft draft, String name) {
    ObjectNode shared = JsonNodeFactory.instance.objectNode();
    append(shared, "env", draft.take("/envVars"));
    append(shared, "envFrom", draft.take("/envFrom"));
    hadoop(draft, shared);
    gcp(draft, shared);
    draft.set("/podTemplate/metadata/labels/cluster", name);
    draft.note(
        "The pods keep the labels cluster and component, but app=flink becomes app="
            + name
            + ". Change any Service, monitor or policy that selects it.");
    draft.carry("/image/pullSecrets", "/podTemplate/spec/imagePullSecrets");
    draft.carry("/batchScheduler/priorityClassName", "/podTemplate/spec/priorityClassName");
    // The lists go to each role whole, since two templates' lists would merge by position.
    pod(draft, "/jobManager", "/jobManager/podTemplate", shared);
    pod(draft, "/taskManager", "/taskManager/podTemplate", shared);
    pod(draft, "/job", "/submitter/podTemplate", shared);
  }

  private static void pod(ConversionDraft draft, String from, String to, ObjectNode shared) {
    draft.carry(from + "/podLabels", to + "/metadata/labels");
    draft.carry(from + "/podAnnotations", to + "/metadata/annotations");
    for (String field :
        List.of(
            "affinity",
            "nodeSelector",
            "tolerations",
            "securityContext",
            "hostAliases",
            "initContainers")) {
      draft.carry(from + "/" + field, to + "/spec/" + field);
    }
    boolean submitter = from.equals("/job");
    for (JsonNode container : draft.spec().at(to + "/spec/initContainers")) {
      if (container instanceof ObjectNode init) {
        addMissing(init, "env", "name", shared.path("env"));
        if (submitter) {
          addMissing(init, "volumeMounts", "mountPath", draft.peek("/job/volumeMounts"));
        }
        addMissing(init, "volumeMounts", "mountPath", shared.path("volumeMounts"));
      }
    }
    // The submitter has the shared settings from the JobManager's template.
    ObjectNode main = submitter ? shared.objectNode() : shared.deepCopy();
    append(main, "volumes", draft.take(from + "/volumes"));
    append(main, "volumeMounts", draft.take(from + "/volumeMounts"));
    append(main, "ports", draft.take(from + "/extraPorts"));
    Optional.ofNullable(main.remove("volumes"))
        .ifPresent(volumes -> draft.set(to + "/spec/volumes", volumes));
    for (String probe : List.of("livenessProbe", "readinessProbe")) {
      if (draft.take(from + "/" + probe) instanceof ObjectNode given) {
        // The old operator laid these over a check of the RPC port.
        if (Stream.of("exec", "httpGet", "tcpSocket", "grpc").noneMatch(given::has)) {
          given.putObject("tcpSocket").put("port", "rpc");
        }
        for (JsonNode check : given) {
          if (check instanceof ObjectNode target && target.path("port").asText().equals("ui")) {
            target.put("port", "rest");
          }
        }
        main.set(probe, given);
      }
    }
    JsonNode sidecars = draft.take(from + "/sidecars");
    if (!main.isEmpty() || !sidecars.isEmpty()) {
      draft.mainContainer(to).setAll(main);
      append(draft.spec().withObject(to + "/spec"), "containers", sidecars);
    }
  }

  private static void hadoop(ConversionDraft draft, ObjectNode shared) {
    JsonNode configMap = draft.take("/hadoopConfig/configMapName");
    if (configMap.isTextual()) {
      String path = draft.take("/hadoopConfig/mountPath").asText("/etc/hadoop/conf");
      mount(shared, "hadoop-config-volume", path, "HADOOP_CONF_DIR", path)
          .putObject("configMap")
          .set("name", configMap);
    }
  }

  private static void gcp(ConversionDraft draft, ObjectNode shared) {
    JsonNode secret = draft.take("/gcpConfig/serviceAccount/secretName");
    if (secret.isTextual()) {
      String path = draft.take("/gcpConfig/serviceAccount/mountPath").asText("");
      String key =
          path.replaceFirst("/+$", "")
              + "/"
              + draft.take("/gcpConfig/serviceAccount/keyFile").asText("");
      mount(shared, "gcp-service-account-volume", path, "GOOGLE_APPLICATION_CREDENTIALS", key)
          .putObject("secret")
          .set("secretName", secret);
    }
  }

  /** Returns the volume, which still lacks its source. */
  private static ObjectNode mount(
      ObjectNode shared, String name, String path, String variable, String value) {
    shared
        .withArrayProperty("volumeMounts")
        .addObject()
        .put("name", name)
        .put("mountPath", path)
        .put("readOnly", true);
    shared.withArrayProperty("env").addObject().put("name", variable).put("value", value);
    return shared.withArrayProperty("volumes").addObject().put("name", name);
  }

  /** Adds the items that the container lacks, after those that it has. */
  private static void addMissing(ObjectNode container, String list, String key, JsonNode items) {
    for (JsonNode item : items) {
      if (container
          .path(list)
          .valueStream()
          .noneMatch(own -> own.path(key).equals(item.path(key)))) {
        container.withArrayProperty(list).add(item.<JsonNode>deepCopy());
      }
    }
  }

  private static void append(ObjectNode to, String list, JsonNode items) {
    items.forEach(item -> to.withArrayProperty(list).add(item.<JsonNode>deepCopy()));
  }
}
