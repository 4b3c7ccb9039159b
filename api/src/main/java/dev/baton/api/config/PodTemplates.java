package dev.baton.api.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.PlainJson;
import dev.baton.api.spec.SubmitterSpec;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays pod templates over each other. */
public final class PodTemplates {
  public static final String MAIN_CONTAINER = "flink-main-container";

  /** Where Baton's own files are in the main container. */
  public static final String RESERVED_DIRECTORY = "/opt/baton";

  /** Any container may mount Flink's configuration by this name, which is Flink's own for it. */
  public static final String CONFIGURATION_VOLUME = "flink-config-volume";

  private static final KubernetesSerialization SERIALIZATION = PlainJson.SHARED;

  /** How two lists at the same place in two templates combine. */
  private enum Lists {
    /** The Apache operator's default. */
    BY_POSITION,
    /** The Apache operator's option: by name where every item has one. */
    BY_NAME,
    /**
     * For the operator's defaults, whose order a spec's author does not know.
     *
     * <p>Flink's Kubernetes options and the submitter's template are merged in this way too. An
     * item replaces the one with the same mount path or name, or else is added. Only the main
     * container is merged with its counterpart.
     */
    AS_SETS
  }

  /**
   * The keys that identify an item of a list, in order of preference. The path comes first, because
   * one volume may be mounted at several paths.
   */
  private static final List<String> IDENTITIES = List.of("mountPath", "name");

  private PodTemplates() {}

  /** A role's template: its own over the common one, and both over the operator's default. */
  public static JsonNode merged(
      Role role, FlinkDeploymentSpec spec, Defaults defaults, FlinkOptions options) {
    Lists lists =
        options.flag(OptionKeys.MERGE_BY_NAME).orElse(false) ? Lists.BY_NAME : Lists.BY_POSITION;
    JsonNode own =
        merge(template(spec.podTemplate()), template(role.podTemplate(spec).orElse(null)), lists);
    return merge(template(defaults.podTemplate()), own, Lists.AS_SETS);
  }

  /** The merged template, with what other fields and options add to it. */
  public static JsonNode complete(
      Role role, FlinkDeploymentSpec spec, Defaults defaults, FlinkOptions options) {
    return withResources(withOptions(role, spec, defaults, options), role.amounts(spec));
  }

  /** The merged template, with what Flink's Kubernetes options add to it. */
  public static JsonNode withOptions(
      Role role, FlinkDeploymentSpec spec, Defaults defaults, FlinkOptions options) {
    JsonNode base = merged(role, spec, defaults, options);
    return OptionVolumes.resolved(
        merge(base, PodOptions.asTemplate(role, options, base), Lists.AS_SETS));
  }

  /** The submitter's own template over as much of the JobManager's as suits a submitter. */
  public static JsonNode ofSubmitter(
      FlinkDeploymentSpec spec, Defaults defaults, FlinkOptions options) {
    ObjectNode inherited = complete(Role.JOB_MANAGER, spec, defaults, options).deepCopy();
    ObjectNode pod = inherited.withObjectProperty("spec");
    // These would kill the submitter, hold it back, or keep it off the JobManager's node.
    pod.remove(List.of("readinessGates", "topologySpreadConstraints"));
    if (pod.get("affinity") instanceof ObjectNode affinity) {
      affinity.remove("podAntiAffinity");
    }
    mainContainer(inherited)
        .remove(List.of("startupProbe", "livenessProbe", "readinessProbe", "lifecycle", "ports"));
    pod.findParents("hostPort").forEach(port -> ((ObjectNode) port).remove("hostPort"));
    // A claim belongs to one JobManager, but the mounts that name it are inherited.
    for (JsonNode claim : Role.JOB_MANAGER.volumeClaimTemplates(spec)) {
      pod.withArrayProperty("volumes")
          .addObject()
          .put("name", claim.at("/metadata/name").asText())
          .putObject("emptyDir");
    }
    SubmitterSpec own = spec.submitter();
    return withResources(
        OptionVolumes.resolved(
            merge(inherited, template(own == null ? null : own.podTemplate()), Lists.AS_SETS)),
        Amounts.of(own));
  }

  private static JsonNode withResources(JsonNode template, Amounts amounts) {
    if (amounts.others().isEmpty()) {
      return template;
    }
    ObjectNode copy = template.deepCopy();
    ObjectNode main = mainContainer(copy);
    main.set("resources", merge(main.path("resources"), amounts.others(), Lists.AS_SETS));
    return copy;
  }

  /** Flink's container in a template that has the shape of a pod. It is added if absent. */
  static ObjectNode mainContainer(ObjectNode template) {
    ArrayNode containers = template.withObjectProperty("spec").withArrayProperty("containers");
    for (JsonNode container : containers) {
      if (container instanceof ObjectNode main
          && main.path("name").asText().equals(MAIN_CONTAINER)) {
        return main;
      }
    }
    return containers.insertObject(0).put("name", MAIN_CONTAINER);
  }

  static PersistentVolumeClaim toClaim(JsonNode given) {
    ObjectNode claim = ((ObjectNode) withoutNulls(given)).retain("metadata", "spec");
    claim.withObjectProperty("metadata").retain("name", "labels", "annotations");
    return SERIALIZATION.convertValue(claim, PersistentVolumeClaim.class);
  }

  /** A new model object, whose metadata and spec are never null. */
  public static PodTemplateSpec toModel(JsonNode merged) {
    return SERIALIZATION.convertValue(merged, PodTemplateSpec.class);
  }

  /** Templates are often written as whole Pods; their kind, status and name mean nothing. */
  private static JsonNode template(@Nullable JsonNode pod) {
    ObjectNode template = JsonNodeFactory.instance.objectNode();
    for (String part : List.of("metadata", "spec")) {
      template.set(
          part,
          pod != null && pod.get(part) instanceof ObjectNode given
              ? withoutNulls(given)
              : template.objectNode());
    }
    template.withObjectProperty("metadata").retain("labels", "annotations", "finalizers");
    return template;
  }

  private static JsonNode withoutNulls(JsonNode node) {
    if (node instanceof ObjectNode object) {
      ObjectNode copy = object.objectNode();
      object
          .propertyStream()
          .filter(entry -> !entry.getValue().isNull())
          .forEach(entry -> copy.set(entry.getKey(), withoutNulls(entry.getValue())));
      return copy;
    }
    if (node instanceof ArrayNode array) {
      return array
          .arrayNode()
          .addAll(
              array
                  .valueStream()
                  .filter(item -> !item.isNull())
                  .map(PodTemplates::withoutNulls)
                  .toList());
    }
    return node;
  }

  private static JsonNode merge(JsonNode base, JsonNode over, Lists lists) {
    if (base instanceof ObjectNode object && over.isObject()) {
      ObjectNode merged = object.objectNode().setAll(object);
      over.forEachEntry((key, value) -> merged.set(key, merge(base.path(key), value, lists)));
      return merged;
    }
    if (base instanceof ArrayNode array && over.isArray()) {
      return array
          .arrayNode()
          .addAll(
              switch (lists) {
                case BY_POSITION -> byPosition(base, over, lists);
                case BY_NAME ->
                    allHave("name", base, over)
                        ? byKey("name", base, over, lists)
                        : byPosition(base, over, lists);
                case AS_SETS -> asSets(base, over);
              });
    }
    return over;
  }

  private static List<JsonNode> byPosition(JsonNode base, JsonNode over, Lists lists) {
    List<JsonNode> merged = new ArrayList<>(base.valueStream().toList());
    for (int i = 0; i < over.size(); i++) {
      if (i >= base.size()) {
        merged.add(over.get(i));
      } else if (base.get(i).isObject()) {
        merged.set(i, merge(base.get(i), over.get(i), lists));
      }
    }
    return merged;
  }

  private static List<JsonNode> asSets(JsonNode base, JsonNode over) {
    for (String key : IDENTITIES) {
      if (allHave(key, base, over)) {
        return byKey(key, base, over, Lists.AS_SETS);
      }
    }
    return over.path(0).isValueNode()
        ? over.valueStream().toList()
        : Stream.concat(base.valueStream(), over.valueStream()).distinct().toList();
  }

  private static List<JsonNode> byKey(String key, JsonNode base, JsonNode over, Lists lists) {
    List<JsonNode> merged = new ArrayList<>(base.valueStream().toList());
    Map<JsonNode, Integer> unmatched = new HashMap<>();
    for (int i = 0; i < base.size(); i++) {
      unmatched.putIfAbsent(base.get(i).get(key), i);
    }
    for (JsonNode item : over) {
      Integer at = unmatched.remove(item.get(key));
      if (at == null) {
        merged.add(item);
      } else if (lists == Lists.AS_SETS && !item.path("name").asText().equals(MAIN_CONTAINER)) {
        // Merging would give a volume two sources, or a variable both a value and a valueFrom.
        merged.set(at, item);
      } else {
        merged.set(at, merge(base.get(at), item, lists));
      }
    }
    return merged;
  }

  private static boolean allHave(String key, JsonNode base, JsonNode over) {
    return Stream.concat(base.valueStream(), over.valueStream()).allMatch(item -> item.has(key));
  }
}
