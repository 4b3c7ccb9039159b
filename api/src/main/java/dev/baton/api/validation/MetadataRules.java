package dev.baton.api.validation;

import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks the labels and annotations that a spec gives to the objects which Baton makes. */
final class MetadataRules {

  private static final Set<String> OWNED_LABELS =
      Set.of(
          "app.kubernetes.io/managed-by",
          "app.kubernetes.io/instance",
          "app.kubernetes.io/component");

  private MetadataRules() {}

  static void labels(String path, @Nullable Map<String, String> labels, FindingCollector findings) {
    if (labels != null) {
      labels.forEach(
          (key, value) -> label(path + "[" + key + "]", key, String.valueOf(value), findings));
    }
  }

  static void label(String path, String key, String value, FindingCollector findings) {
    if (!KubernetesNames.isQualifiedName(key) || !KubernetesNames.isLabelValue(value)) {
      findings.error(
          path,
          value,
          "is not a valid label; use at most 63 letters, digits, '-', '_' and '.' in name and value, or make it an annotation");
    } else if (key.startsWith("flink.baton.dev/")) {
      findings.error(
          path,
          value,
          "Baton finds its pods by the labels under flink.baton.dev/; use another prefix");
    } else if (OWNED_LABELS.contains(key)) {
      replaced(path, value, findings);
    }
  }

  static void replaced(String path, String value, FindingCollector findings) {
    findings.warn(path, value, "is replaced by Baton's own value; select pods by another label");
  }

  static void annotations(
      String path, @Nullable Map<String, String> annotations, FindingCollector findings) {
    if (annotations != null) {
      annotations.keySet().forEach(key -> annotation(path + "[" + key + "]", key, findings));
    }
  }

  static void annotation(String path, String key, FindingCollector findings) {
    if (!KubernetesNames.isQualifiedName(key.toLowerCase(Locale.ROOT))) {
      findings.error(
          path,
          null,
          "is not a valid key; use [prefix/]name with at most 63 letters, digits, '-', '_' and '.' in the name");
    }
  }
}
