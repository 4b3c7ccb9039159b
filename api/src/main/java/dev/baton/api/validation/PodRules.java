package dev.baton.api.validation;

import static dev.baton.api.config.PodTemplates.RESERVED_DIRECTORY;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.baton.api.config.ContainerPath;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.PodTemplates;
import dev.baton.api.config.Role;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Checks each pod template by itself: its shape, and whether it clashes with what Baton adds to the
 * pods.
 */
final class PodRules {
  static final List<String> CONTAINER_LISTS = List.of("initContainers", "containers");

  private static final String RESERVED_PREFIX = "baton-";

  private final FindingCollector findings;

  private PodRules(FindingCollector findings) {
    this.findings = findings;
  }

  static void check(ResolvedSpec resolved, FindingCollector findings) {
    PodRules rules = new PodRules(findings);
    boolean shared =
        rules.template(ResolvedSpec.DEFAULTS + ".podTemplate", resolved.defaults.podTemplate());
    shared &= rules.template("spec.podTemplate", resolved.spec.podTemplate());
    boolean inherited = false;
    for (Role role : Role.values()) {
      String path = "spec." + role.field() + ".podTemplate";
      JsonNode own = role.podTemplate(resolved.spec).orElse(null);
      if (own != null && own.at("/spec/serviceAccountName").isTextual()) {
        findings.warn(
            path + ".spec.serviceAccountName",
            own.at("/spec/serviceAccountName"),
            "is ignored; set spec.serviceAccount, or the option "
                + role.kubernetesOption("service-account"));
      }
      JsonNode claims = role.volumeClaimTemplates(resolved.spec);
      boolean wellFormed =
          VolumeClaimRules.check(
              "spec." + role.field() + ".volumeClaimTemplates", claims, findings);
      if (rules.template(path, own) && shared && wellFormed) {
        MergedPodRules.check(
            own == null ? "spec.podTemplate" : path,
            resolved.mergedTemplate(role),
            claims,
            findings);
        inherited |= role == Role.JOB_MANAGER;
      }
    }
    checkSubmitter(resolved, inherited && !findings.hasErrors(), findings);
  }

  /**
   * @param merged whether what the submitter inherits is known, and is in order
   */
  static void checkSubmitter(ResolvedSpec resolved, boolean merged, FindingCollector findings) {
    String path = "spec.submitter.podTemplate";
    JsonNode own =
        resolved.spec.submitter() == null ? null : resolved.spec.submitter().podTemplate();
    if (own != null && new PodRules(findings).template(path, own) && merged) {
      MergedPodRules.check(
          path,
          PodTemplates.ofSubmitter(resolved.spec, resolved.defaults, resolved.options),
          MissingNode.getInstance(),
          findings);
    }
  }

  /** Returns whether the template has the shape of a pod. */
  private boolean template(String path, @Nullable JsonNode template) {
    if (template == null) {
      return true;
    }
    boolean wellFormed = TemplateShape.check(path, template, findings);
    template
        .at("/metadata/labels")
        .forEachEntry((key, value) -> label(path + ".metadata.labels[" + key + "]", key, value));
    template
        .at("/metadata/annotations")
        .forEachEntry(
            (key, value) ->
                MetadataRules.annotation(
                    path + ".metadata.annotations[" + key + "]", key, findings));
    JsonNode pod = template.path("spec");
    if (pod.hasNonNull("restartPolicy") && !pod.path("restartPolicy").asText().equals("Always")) {
      findings.warn(
          path + ".spec.restartPolicy",
          pod.get("restartPolicy"),
          "is ignored, because Baton sets it for each kind of pod; use spec.job.restartPolicy");
    }
    for (String field : List.of("activeDeadlineSeconds", "ephemeralContainers")) {
      if (pod.hasNonNull(field) && !(pod.path(field).isArray() && pod.path(field).isEmpty())) {
        findings.error(
            path + ".spec." + field,
            pod.get(field),
            "Kubernetes does not allow this in the pods of a StatefulSet; remove it");
      }
    }
    each(path + ".spec", pod, "volumes", this::unreservedName);
    for (String list : CONTAINER_LISTS) {
      each(path + ".spec", pod, list, this::container);
    }
    return wellFormed;
  }

  private void label(String path, String key, JsonNode value) {
    MetadataRules.label(path, key, value.asText(), findings);
    if (key.equals("app") || key.equals("component")) {
      MetadataRules.replaced(path, value.asText(), findings);
    }
  }

  static boolean mayMountAt(String directory) {
    return !directory.isEmpty()
        && !ContainerPath.of(directory).overlaps(ContainerPath.of(RESERVED_DIRECTORY));
  }

  private void container(String path, JsonNode container) {
    unreservedName(path, container);
    each(
        path,
        container,
        "ports",
        (at, port) -> {
          JsonNode number = port.path("containerPort");
          if (number.isInt() && (number.intValue() < 1 || number.intValue() > 65535)) {
            findings.error(at + ".containerPort", number, "use a port from 1 to 65535");
          }
        });
    if (container.path("name").asText().equals(PodTemplates.MAIN_CONTAINER)) {
      mainContainer(path, container);
    }
  }

  private void mainContainer(String path, JsonNode container) {
    if (!container.path("args").isEmpty()) {
      findings.warn(
          path + ".args",
          null,
          "is ignored, because Baton passes the arguments that start Flink; use spec.job.args");
    }
    if (!container.path("command").isEmpty()) {
      findings.warn(
          path + ".command",
          null,
          "is ignored, because Baton starts Flink through the image's entrypoint; to use another program, which must end by running its arguments, set the option "
              + OptionKeys.ENTRYPOINT);
    }
    if (container.hasNonNull("image")) {
      findings.warn(path + ".image", container.get("image"), "is ignored; set spec.image");
    }
    for (String bound : List.of("requests", "limits")) {
      for (String resource : List.of("cpu", "memory")) {
        JsonNode amount = container.path("resources").path(bound).path(resource);
        if (amount.isValueNode()) {
          findings.warn(
              path + ".resources." + bound + "." + resource,
              amount,
              "is ignored; set resource."
                  + resource
                  + " of the jobManager or taskManager, and its limit-factor option");
        }
      }
    }
    each(
        path,
        container,
        "volumeMounts",
        (at, mount) -> {
          String directory = mount.path("mountPath").asText();
          if (!directory.isEmpty() && !mayMountAt(directory)) {
            findings.error(
                at + ".mountPath",
                directory,
                "clashes with Baton's own files in " + RESERVED_DIRECTORY + "; mount it elsewhere");
          }
        });
    each(
        path,
        container,
        "env",
        (at, variable) -> {
          String name = variable.path("name").asText();
          if (name.startsWith("BATON_")) {
            findings.error(
                at + ".name",
                name,
                "variables that start with BATON_ are Baton's; choose another name");
          } else if (name.equals("FLINK_PROPERTIES")) {
            findings.warn(
                at + ".name",
                name,
                "has no effect, because Baton writes Flink's configuration; move its options to spec.flinkConfiguration");
          }
        });
  }

  private void unreservedName(String path, JsonNode item) {
    if (item.path("name").asText().startsWith(RESERVED_PREFIX)) {
      findings.error(
          path + ".name",
          item.get("name"),
          "names that start with " + RESERVED_PREFIX + " are Baton's; choose another");
    }
  }

  private static void each(
      String path, JsonNode parent, String field, BiConsumer<String, JsonNode> rule) {
    if (parent.get(field) instanceof ArrayNode items) {
      for (int i = 0; i < items.size(); i++) {
        rule.accept(path + "." + field + "[" + i + "]", items.get(i));
      }
    }
  }
}
