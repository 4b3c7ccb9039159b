package dev.baton.cli.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.cli.manifest.Document;
import dev.baton.operator.render.Labels;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds references to a converted job in the other objects of the input: selectors of its pods, and
 * the names of its Service and its kind. It updates those that can mean only this job.
 */
public final class Selectors {
  /** In other kinds, {@code selector} is for the object's own pods, or for Services. */
  private static final Set<String> SELECT_PODS =
      Set.of("Service", "PodDisruptionBudget", "PodMonitor", "PodMonitoring", "VMPodScrape");

  private static final Set<String> POD_SELECTORS =
      Set.of("podSelector", "labelSelector", "endpointSelector");

  private final OldKind oldKind;
  private final Document old;
  private final String name;

  public Selectors(OldKind oldKind, Document old) {
    this.oldKind = oldKind;
    this.old = old;
    this.name = old.name();
  }

  /** Changes the object where it can, and returns the notes. */
  public List<String> update(Document other) {
    List<String> notes = new ArrayList<>();
    if (other.namespace().isEmpty()
        || old.namespace().isEmpty()
        || other.namespace().equals(old.namespace())
        || other.kind().endsWith("Monitor")) {
      walk(other.kind(), "spec", other.json().path("spec"), notes);
    }
    return notes;
  }

  private void walk(String kind, String path, JsonNode value, List<String> notes) {
    String field = path.substring(path.lastIndexOf('.') + 1);
    if (value.isArray()) {
      for (int i = 0; i < value.size(); i++) {
        walk(kind, path + "[" + i + "]", value.get(i), notes);
      }
    } else if (!(value instanceof ObjectNode object)) {
      if (path.matches(".*\\.(service\\.name|serviceName|backendRefs\\[\\d+]\\.name|to\\.name)")
          && kind.matches("Ingress|.*Route")
          && oldServices().contains(value.asText())) {
        notes.add(
            "%s names the Service %s. Baton's is %s-rest, with the port rest."
                .formatted(path, value.asText(), name));
      }
    } else if (POD_SELECTORS.contains(field)
        || (path.equals("spec.selector") && SELECT_PODS.contains(kind))) {
      pods(path, kind.equals("Service") ? wrapped(object) : object).ifPresent(notes::add);
    } else if (path.equals("spec.selector") && kind.equals("ServiceMonitor")) {
      if (oldPods().stream().anyMatch(labels -> selects(object, labels))) {
        notes.add(
            "spec.selector matches the old operator's Services of %s. Baton's %s-rest has other labels and only the port rest; select a Service of your own, or use a PodMonitor."
                .formatted(name, name));
      }
    } else if (field.matches("scaleTargetRef|targetRef")) {
      target(path, object).ifPresent(notes::add);
    } else {
      object.forEachEntry((key, child) -> walk(kind, path + "." + key, child, notes));
    }
  }

  private Optional<String> target(String path, ObjectNode reference) {
    if (!reference.path("name").asText().equals(name)
        || !reference.path("kind").asText().equals(old.kind())
        || !reference.path("apiVersion").asText().startsWith(oldKind.type().getGroup() + "/")) {
      return Optional.empty();
    }
    reference.put("apiVersion", Document.BATON).put("kind", oldKind.batonKind());
    return Optional.of(path + " now names Baton's resource.");
  }

  private Optional<String> pods(String path, ObjectNode selector) {
    if (!losesPods(selector)) {
      return Optional.empty();
    }
    if (selector.path("matchLabels") instanceof ObjectNode labels
        && labels.has("app")
        && meansOnlyThisJob(labels)) {
      JsonNode before = labels.replace("app", labels.textNode(name));
      if (!losesPods(selector)) {
        return Optional.of(path + " now selects app=" + name + ", as Baton labels the pods.");
      }
      labels.set("app", before);
    }
    return Optional.of(
        "%s selects pods of %s, and will not select them under Baton, where they have app=%s. Every pod of Baton's has app.kubernetes.io/managed-by=baton."
            .formatted(path, name, name));
  }

  /** Any other selector may be for other pods too, which it must keep. */
  private boolean meansOnlyThisJob(JsonNode labels) {
    return labels.path(oldKind == OldKind.SPOTIFY ? "cluster" : "flink-app").asText().equals(name)
        || List.of(name + "-blue", name + "-green").contains(labels.path("app").asText());
  }

  private boolean losesPods(JsonNode selector) {
    return oldPods().stream()
        .filter(labels -> selects(selector, labels))
        .anyMatch(labels -> !selects(selector, underBaton(labels)));
  }

  private Map<String, String> underBaton(Map<String, String> before) {
    Map<String, String> labels = new HashMap<>(before);
    labels.put("app", name);
    labels.put(Labels.INSTANCE, name);
    labels.put(Labels.MANAGED_BY, Labels.BATON);
    return labels;
  }

  /**
   * Returns the old pods' labels, for each role. It is empty for the Apache operator's plain
   * deployments, whose pods keep their labels.
   */
  private List<Map<String, String>> oldPods() {
    List<Map<String, String>> pods = new ArrayList<>();
    JsonNode spec = oldKind.spec(old.json());
    for (String role : List.of("jobManager", "taskManager")) {
      String component = role.equals("jobManager") ? "jobmanager" : "taskmanager";
      switch (oldKind) {
        case SPOTIFY ->
            pods.add(
                with(
                    Map.of("app", "flink", "cluster", name, "component", component),
                    spec.path(role).path("podLabels")));
        case LYFT ->
            pods.add(
                with(
                    Map.of("flink-app", name, "flink-deployment-type", component),
                    old.json().at("/metadata/labels")));
        case APACHE_BLUE_GREEN -> {
          String type = "flink-" + spec.path("mode").asText("native") + "-kubernetes";
          Map<String, String> own =
              with(
                  with(Map.of(), spec.at("/podTemplate/metadata/labels")),
                  spec.path(role).at("/podTemplate/metadata/labels"));
          for (String child : List.of(name + "-blue", name + "-green")) {
            pods.add(
                with(
                    own,
                    OldDefaults.tree(Map.of("app", child, "component", component, "type", type))));
          }
        }
        case APACHE, APACHE_SESSION_JOB -> {}
      }
    }
    return pods;
  }

  private List<String> oldServices() {
    return switch (oldKind) {
      case SPOTIFY -> List.of(name + "-jobmanager");
      case LYFT -> List.of(name);
      case APACHE_BLUE_GREEN -> List.of(name + "-blue-rest", name + "-green-rest");
      case APACHE, APACHE_SESSION_JOB -> List.of();
    };
  }

  private static Map<String, String> with(Map<String, String> labels, JsonNode more) {
    Map<String, String> all = new HashMap<>(labels);
    more.forEachEntry((key, value) -> all.put(key, value.asText()));
    return all;
  }

  /** A Service's selector is a plain map. */
  private static ObjectNode wrapped(ObjectNode labels) {
    return labels.objectNode().set("matchLabels", labels);
  }

  private static boolean selects(JsonNode selector, Map<String, String> labels) {
    return Stream.concat(
            selector
                .path("matchLabels")
                .propertyStream()
                .map(label -> label.getValue().asText().equals(labels.get(label.getKey()))),
            selector.path("matchExpressions").valueStream().map(each -> holds(each, labels)))
        .allMatch(Boolean::booleanValue);
  }

  private static boolean holds(JsonNode expression, Map<String, String> labels) {
    String value = labels.get(expression.path("key").asText());
    boolean listed =
        expression.path("values").valueStream().anyMatch(each -> each.asText().equals(value));
    return switch (expression.path("operator").asText()) {
      case "In" -> listed;
      case "NotIn" -> !listed;
      case "Exists" -> value != null;
      default -> value == null;
    };
  }
}
