package dev.baton.api.validation;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;

/** A role's volume claim templates. */
final class ClaimRules {

  private ClaimRules() {}

  /** Returns whether they have the shape of claims. */
  static boolean check(String path, JsonNode claims, FindingCollector report) {
    if (claims.isMissingNode() || claims.isNull()) {
      return true;
    }
    if (!claims.isArray() || !claims.valueStream().allMatch(JsonNode::isObject)) {
      report.error(path, null, "must be a list of claims; start each with \"- metadata:\"");
      return false;
    }
    boolean sound = true;
    for (int i = 0; i < claims.size(); i++) {
      String at = path + "[" + i + "]";
      JsonNode claim = claims.get(i);
      if (!TemplateShape.check(at, claim, PersistentVolumeClaim.class, report)) {
        sound = false;
        continue;
      }
      String name = claim.at("/metadata/name").asText();
      if (!Names.isDnsLabel(name) || name.startsWith("baton-")) {
        report.error(
            at + ".metadata.name",
            name.isEmpty() ? null : name,
            "needs a name of lower-case letters, digits and '-' that does not start with baton-");
      }
      if (claim.at("/spec/accessModes").isEmpty()) {
        report.error(at + ".spec.accessModes", null, "is required; write [ReadWriteOnce]");
      }
      if (!claim.at("/spec/resources/requests").hasNonNull("storage")) {
        report.error(
            at + ".spec.resources.requests.storage", null, "is required; give a size such as 10Gi");
      }
    }
    return sound;
  }
}
