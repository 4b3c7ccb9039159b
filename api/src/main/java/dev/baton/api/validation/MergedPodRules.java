package dev.baton.api.validation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.PodTemplates;
import java.util.HashSet;
import java.util.Set;

/**
 * Checks what Kubernetes demands of a whole pod, which shows only once a role's templates are
 * merged.
 */
final class MergedPodRules {
  private static final String MERGE_HINT =
      " (lists in two templates merge by position unless " + OptionKeys.MERGE_BY_NAME + " is true)";

  /** Keeps the search for a misspelt volume from growing with the square of the template. */
  private static final int MAX_SUGGESTED = 100;

  private final FindingCollector findings;

  private MergedPodRules(FindingCollector findings) {
    this.findings = findings;
  }

  static void check(String path, JsonNode template, JsonNode claims, FindingCollector findings) {
    MergedPodRules rules = new MergedPodRules(findings);
    Set<String> volumes = new HashSet<>();
    for (JsonNode volume : template.at("/spec/volumes")) {
      String at = rules.named(path + ".spec.volumes", volume, volumes);
      if (volume.size() - (volume.has("name") ? 1 : 0) > 1) {
        findings.error(at, null, "has more than one source; keep one" + MERGE_HINT);
      }
    }
    for (JsonNode claim : claims) {
      String name = claim.at("/metadata/name").asText();
      if (!volumes.add(name)) {
        findings.error(
            path + ".spec.volumes[" + name + "]",
            null,
            "has the name of a volume claim template; rename one, or only mount it");
      }
    }
    volumes.add(PodTemplates.CONFIGURATION_VOLUME);
    Set<String> containers = new HashSet<>();
    for (String list : PodRules.CONTAINER_LISTS) {
      for (JsonNode container : template.path("spec").path(list)) {
        String at = rules.named(path + ".spec." + list, container, containers);
        rules.image(at, container, list.equals("containers"));
        rules.mounts(at, container, volumes);
        rules.environment(at, container);
        rules.ports(at, container);
      }
    }
  }

  /**
   * Checks an item's name, and returns a path with that name: an index would differ from the one in
   * the spec.
   */
  private String named(String list, JsonNode item, Set<String> taken) {
    String name = item.path("name").asText();
    String path = list + "[" + name.substring(0, Math.min(name.length(), 63)) + "]";
    if (!KubernetesNames.isDnsLabel(name)) {
      findings.error(
          path + ".name",
          name.isEmpty() ? null : name,
          "needs a name of at most 63 lower-case letters, digits and '-'");
    } else if (!taken.add(name)) {
      findings.error(path + ".name", name, "is used twice; rename one" + MERGE_HINT);
    }
    return path;
  }

  private void image(String path, JsonNode container, boolean mayBeMain) {
    if (container.path("name").asText().equals(PodTemplates.MAIN_CONTAINER)) {
      if (!mayBeMain) {
        findings.error(
            path + ".name",
            PodTemplates.MAIN_CONTAINER,
            "is the name of Flink's own container; choose another");
      }
    } else if (container.path("image").asText().isBlank()) {
      findings.error(
          path + ".image",
          null,
          mayBeMain
              ? "a sidecar needs an image; if this is Flink's container, did you mean the name "
                  + PodTemplates.MAIN_CONTAINER
                  + "?"
              : "an init container needs an image; name one");
    }
  }

  private void mounts(String container, JsonNode spec, Set<String> volumes) {
    Set<String> directories = new HashSet<>();
    for (JsonNode mount : spec.path("volumeMounts")) {
      String name = mount.path("name").asText();
      String path = container + ".volumeMounts[" + name + "]";
      if (!volumes.contains(name)) {
        findings.error(
            path + ".name",
            name,
            "names no volume; "
                + Misspellings.among(volumes.stream().limit(MAX_SUGGESTED).toList(), name)
                    .map(meant -> "did you mean " + meant + "?")
                    .orElse("add it to the template's spec.volumes" + MERGE_HINT));
      }
      String directory = mount.path("mountPath").asText();
      if (directory.isEmpty()) {
        findings.error(path + ".mountPath", null, "is required; say where the volume goes");
      } else if (!directories.add(directory)) {
        findings.error(path + ".mountPath", directory, "is mounted twice; keep one" + MERGE_HINT);
      }
    }
  }

  private void environment(String container, JsonNode spec) {
    for (JsonNode variable : spec.path("env")) {
      String name = variable.path("name").asText();
      if (name.isEmpty() || name.contains("=")) {
        findings.error(
            container + ".env",
            null,
            "every variable needs a name without '='; write name and value as two fields");
      } else if (variable.has("valueFrom") && !variable.path("value").asText().isEmpty()) {
        findings.error(
            container + ".env[" + name + "]",
            null,
            "has both value and valueFrom; keep one" + MERGE_HINT);
      }
    }
  }

  private void ports(String container, JsonNode spec) {
    for (JsonNode port : spec.path("ports")) {
      String name = port.path("name").asText();
      if (!port.has("containerPort")) {
        findings.error(
            container + ".ports[" + name + "].containerPort",
            null,
            "is required; give the port's number");
      }
      if (!name.isEmpty()
          && (name.length() > 15
              || !KubernetesNames.isDnsLabel(name)
              || name.contains("--")
              || name.chars().noneMatch(Character::isLetter))) {
        findings.error(
            container + ".ports[" + name + "].name",
            name,
            "use at most 15 lower-case letters, digits and single '-', with at least one letter");
      }
    }
  }
}
