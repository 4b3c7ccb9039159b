package dev.baton.api.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Map;

/**
 * Lets any container mount an option's volume by the name that Flink's own Kubernetes integration
 * gives it.
 *
 * <p>Those names are {@code SECRET-volume}, {@code CLAIM-pvc} and {@code hadoop-config-volume}.
 */
final class OptionVolumes {
  private OptionVolumes() {}

  /**
   * Returns the template with such mounts renamed to Baton's volumes. A volume of the template's
   * own with that name takes precedence.
   */
  static JsonNode resolved(JsonNode template) {
    Map<String, String> ours = new HashMap<>();
    for (JsonNode volume : template.at("/spec/volumes")) {
      if (name(volume).startsWith(PodOptions.VOLUME_PREFIX)) {
        ours.put(flinksName(volume), name(volume));
      }
    }
    template.at("/spec/volumes").forEach(volume -> ours.remove(name(volume)));
    if (ours.isEmpty()) {
      return template;
    }
    JsonNode copy = template.deepCopy();
    for (JsonNode mounts : copy.findValues("volumeMounts")) {
      for (JsonNode mount : mounts) {
        if (mount instanceof ObjectNode named && ours.containsKey(name(mount))) {
          named.put("name", ours.get(name(mount)));
        }
      }
    }
    return copy;
  }

  private static String flinksName(JsonNode volume) {
    if (volume.has("secret")) {
      return volume.at("/secret/secretName").asText() + "-volume";
    }
    return volume.has("configMap")
        ? "hadoop-config-volume"
        : volume.at("/persistentVolumeClaim/claimName").asText().replace('.', '-') + "-pvc";
  }

  private static String name(JsonNode item) {
    return item.path("name").asText();
  }
}
