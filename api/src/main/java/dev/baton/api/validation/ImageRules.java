package dev.baton.api.validation;

import dev.baton.api.config.FlinkVersion;
import dev.baton.api.spec.FlinkDeploymentSpec;
import java.util.List;
import java.util.regex.Pattern;

/** The resource's name, and what its pods run as. */
final class ImageRules {
  /** Leaves room for the suffixes of the objects that are named after the resource. */
  private static final int MAX_NAME_LENGTH = 45;

  private static final Pattern IMAGE =
      Pattern.compile(
          "([\\w.:\\[\\]-]+/)?[a-z0-9][a-z0-9._/-]*(?<![._/-])(:\\w[\\w.-]{0,127})?(@[a-z0-9]+:[0-9a-fA-F]{32,})?");

  private ImageRules() {}

  static void name(String name, FindingCollector report) {
    if (name.length() > MAX_NAME_LENGTH
        || !Names.isDnsLabel(name)
        || !Character.isLetter(name.charAt(0))) {
      report.error(
          "metadata.name",
          name,
          "use at most "
              + MAX_NAME_LENGTH
              + " lower-case letters, digits and '-', starting with a letter and not ending with '-', because Services are named after it");
    }
  }

  static void check(ResolvedSpec subject, FindingCollector report) {
    FlinkDeploymentSpec spec = subject.spec;
    String image = spec.image();
    if (image == null || image.isEmpty()) {
      report.error(
          "spec.image",
          null,
          "is required; name an official Flink image or one built on it, such as flink:2.2");
    } else if (!IMAGE.matcher(image).matches()) {
      report.error(
          "spec.image",
          image,
          "is not an image name; write [registry/]name[:tag][@digest] with the name in lower case, without spaces or https://");
    }
    String pullPolicy = spec.imagePullPolicy();
    if (pullPolicy != null
        && !List.of("", "Always", "IfNotPresent", "Never").contains(pullPolicy)) {
      report.error("spec.imagePullPolicy", pullPolicy, "use Always, IfNotPresent or Never");
    }
    String account = spec.serviceAccount();
    if (account != null && !account.isEmpty() && !Names.isDnsSubdomain(account)) {
      report.error(
          "spec.serviceAccount",
          account,
          "is not the name of a service account; use lower-case letters, digits, '-' and '.'");
    }
    flinkVersion(subject, report);
  }

  private static void flinkVersion(ResolvedSpec subject, FindingCollector report) {
    String path = "spec.flinkVersion";
    String given = subject.spec.flinkVersion();
    FlinkVersion version = subject.flinkVersion().orElse(null);
    if (version == null) {
      report.error(
          path,
          given,
          (given == null ? "is required" : "is not a Flink version")
              + "; name the one in the image: v1_18, v1_19, v1_20, v2_0, v2_1, v2_2 or v2_3");
    } else if (version.isBefore(FlinkVersion.OLDEST_ADMITTED)
        || (version.major() == 1 && version.minor() > 20)) {
      report.error(
          path,
          given,
          "is not supported; use an image with Flink 1.18 to 1.20 or 2.x, and name its version, such as v1_20 or v2_2");
    } else if (version.isBefore(FlinkVersion.OLDEST_TESTED)) {
      report.warn(
          path,
          given,
          "is older than "
              + FlinkVersion.OLDEST_TESTED
              + ", the oldest that Baton is tested with; it is started in the same way, so try it outside production first");
    } else if (FlinkVersion.NEWEST_TESTED.isBefore(version)) {
      report.warn(
          path,
          given,
          "is newer than "
              + FlinkVersion.NEWEST_TESTED
              + ", the newest that Baton is tested with; try it outside production first");
    }
  }
}
