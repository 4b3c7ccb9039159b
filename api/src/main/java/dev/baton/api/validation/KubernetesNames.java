package dev.baton.api.validation;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Kubernetes' rules for names. */
final class KubernetesNames {
  private static final Pattern LABEL = Pattern.compile("[a-z0-9]([-a-z0-9]*[a-z0-9])?");
  private static final Pattern WORD = Pattern.compile("[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?");

  private KubernetesNames() {}

  /** The name of a container or a volume. */
  static boolean isDnsLabel(String name) {
    return name.length() <= 63 && LABEL.matcher(name).matches();
  }

  /** The name of a Secret or a service account. */
  static boolean isDnsSubdomain(String name) {
    return name.length() <= 253
        && Stream.of(name.split("\\.", -1)).allMatch(part -> LABEL.matcher(part).matches());
  }

  /** The key of a label. */
  static boolean isQualifiedName(String key) {
    int slash = key.indexOf('/');
    String name = key.substring(slash + 1);
    return (slash < 0 || isDnsSubdomain(key.substring(0, slash)))
        && !name.isEmpty()
        && isLabelValue(name);
  }

  static boolean isLabelValue(String value) {
    return value.isEmpty() || (value.length() <= 63 && WORD.matcher(value).matches());
  }
}
