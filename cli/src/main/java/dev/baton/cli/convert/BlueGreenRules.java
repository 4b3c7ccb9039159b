package dev.baton.cli.convert;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/**
 * Converts the fields that a FlinkBlueGreenDeployment has around the spec of an ordinary
 * deployment.
 */
final class BlueGreenRules {
  private BlueGreenRules() {}

  static void apply(ConversionDraft draft, JsonNode wrapper, String name) {
    draft.note(
        "It becomes one FlinkDeployment. An upgrade starts the new cluster beside the old one, but the two jobs never run at once.");
    draft.note(
        "The Services %s-blue-rest and %s-green-rest become %s-rest, and the pods' label app becomes %s."
            .formatted(name, name, name, name));
    if (wrapper.path("ingress").isObject()) {
      if (!draft.take("/ingress").isMissingNode()) {
        draft.note("spec.template.spec.ingress is not carried: spec.ingress takes its place.");
      }
      draft.set("/ingress", wrapper.path("ingress").<JsonNode>deepCopy());
    } else if (draft.peek("/ingress").isObject()) {
      draft.note("The Ingress's address loses its prefix blue- or green-.");
    }
    wrapper
        .path("configuration")
        .forEachEntry(
            (key, value) ->
                draft.note(
                    "spec.configuration[" + key + "] is not carried: it has no effect here."));
    if (!wrapper.at("/template/metadata").isEmpty()) {
      draft.note("spec.template.metadata is not carried: the Apache operator did not use it.");
    }
    wrapper
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(field -> !field.matches("template|ingress|configuration"))
        .forEach(
            field -> draft.note("spec." + field + " is not carried: Baton has no such field."));
  }
}
