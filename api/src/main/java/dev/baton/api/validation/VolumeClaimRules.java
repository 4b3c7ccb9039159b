package dev.baton.api.validation;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;

/** Checks a role's volume claim templates. */
final class VolumeClaimRules {

  private VolumeClaimRules() {}

  /** Returns whether they have the shape of claims. */
  static boolean check(String path, JsonNode claims, FindingCollector findings) {
    if (claims.isMissingNode() || claims.isNull()) {
      return true;
    }
    if (!claims.isArray() || !claims.valueStream().allMatch(JsonNode::isObject)) {
      findings.error(path, null, "must be a list of claims; start each with \"- metadata:\"");
      return false;
    }
    boolean wellFormed = true;
    for (int i = 0; i < claims.size(); i++) {
      String at = path + "[" + i + "]";
      JsonNode claim = claims.get(i);
      if (!TemplateShape.check(at, claim, PersistentVolumeClaim.class, findings)) {
        wellFormed = false;
        continue;
      }
      String name = claim.at("/metadata/name").asText();
      if (!KubernetesNames.isDnsLabel(name) || name.startsWith("baton-")) {
        findings.error(
            at + ".metadata.name",
            name.isEmpty() ? null : name,
            "needs a name of lower-case letters, digits and '-' that does not start with baton-");
      }
      if (claim.at("/spec/accessModes").isEmpty()) {
        findings.error(at + ".spec.accessModes", null, "is required; write [ReadWriteOnce]");
      }
      if (!claim.at("/spec/resources/requests").hasNonNull("storage")) {
        findings.error(
            at + ".spec.resources.requests.storage", null, "is required; give a size such as 10Gi");
      }
    }
    return wellFormed;
  }
}
