package dev.baton.api.validation;

import dev.baton.api.config.FlinkVersion;
import dev.baton.api.spec.FlinkDeploymentSpec;
import java.util.List;
import java.util.regex.Pattern;

/** Checks the resource's name, and the image, Flink version and service account of its pods. */
final class ImageRules {
  /** Leaves room for the suffixes of the objects that are named after the resource. */
  private static final int MAX_NAME_LENGTH = 45;

  private static final Pattern IMAGE =
      Pattern.compile(
          "([\\w.:\\[\\]-]+/)?[a-z0-9][a-z0-9._/-]*(?<![._/-])(:\\w[\\w.-]{0,127})?(@[a-z0-9]+:[0-9a-fA-F]{32,})?");

  private ImageRules() {}

  static void name(String name, FindingCollector findings) {
    if (name.length() > MAX_NAME_LENGTH
        || !KubernetesNames.isDnsLabel(name)
        || !Character.isLetter(name.charAt(0))) {
      findings.error(
          "metadata.name",
          name,
          "use at most "
              + MAX_NAME_LENGTH
              + " lower-case letters, digits and '-', starting with a letter and not ending with '-', because Services are named after it");
    }
  }

  static void check(ResolvedSpec resolved, FindingCollector findings) {
    FlinkDeploymentSpec spec = resolved.spec;
    String image = spec.image();
    if (image == null || image.isEmpty()) {
      findings.error(
          "spec.image",
          null,
          "is required; name an official Flink image or one built on it, such as flink:2.2");
    } else if (!IMAGE.matcher(image).matches()) {
      findings.error(
          "spec.image",
          image,
          "is not an image name; write [registry/]name[:tag][@digest] with the name in lower case, without spaces or https://");
    }
    String pullPolicy = spec.imagePullPolicy();
    if (pullPolicy != null
        && !List.of("", "Always", "IfNotPresent", "Never").contains(pullPolicy)) {
      findings.error("spec.imagePullPolicy", pullPolicy, "use Always, IfNotPresent or Never");
    }
    String account = spec.serviceAccount();
    if (account != null && !account.isEmpty() && !KubernetesNames.isDnsSubdomain(account)) {
      findings.error(
          "spec.serviceAccount",
          account,
          "is not the name of a service account; use lower-case letters, digits, '-' and '.'");
    }
    flinkVersion(resolved, findings);
  }

  private static void flinkVersion(ResolvedSpec resolved, FindingCollector findings) {
    String path = "spec.flinkVersion";
    String given = resolved.spec.flinkVersion();
    FlinkVersion version = resolved.flinkVersion().orElse(null);
    if (version == null) {
      findings.error(
          path,
          given,
          (given == null ? "is required" : "is not a Flink version")
              + "; name the one in the image: v1_18, v1_19, v1_20, v2_0, v2_1, v2_2 or v2_3");
    } else if (version.isBefore(FlinkVersion.OLDEST_ADMITTED)
        || (version.major() == 1 && version.minor() > 20)) {
      findings.error(
          path,
          given,
          "is not supported; use an image with Flink 1.18 to 1.20 or 2.x, and name its version, such as v1_20 or v2_2");
    } else if (version.isBefore(FlinkVersion.OLDEST_TESTED)) {
      findings.warn(
          path,
          given,
          "is older than "
              + FlinkVersion.OLDEST_TESTED
              + ", the oldest that Baton is tested with; it is started in the same way, so try it outside production first");
    } else if (FlinkVersion.NEWEST_TESTED.isBefore(version)) {
      findings.warn(
          path,
          given,
          "is newer than "
              + FlinkVersion.NEWEST_TESTED
              + ", the newest that Baton is tested with; try it outside production first");
    }
  }
}
