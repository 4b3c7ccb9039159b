package dev.baton.operator.render;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.Defaults;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.PlainJson;
import dev.baton.operator.revision.Revision;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * How a revision is rendered, by the version of Baton that recorded it. A job must recover as it
 * ran, so a revision that Baton 0.1 recorded keeps that version's rendering until the spec changes.
 * Every such difference is in this file.
 */
enum Compatibility {
  CURRENT,
  BATON_0_1;

  private static final Pattern IGNORED_BY_BATON_0_1 =
      Pattern.compile(
          "user\\.artifacts\\..*|external-resource\\..*\\.kubernetes\\.config-key|kubernetes\\.(persistent-volume-claim.*|flink\\.log\\.dir)");

  static Compatibility of(Revision revision) {
    return revision.recordedByBaton01() ? BATON_0_1 : CURRENT;
  }

  /** The revision without the options that had no effect when it was recorded. */
  static Revision withoutIgnoredOptions(Revision revision) {
    if (of(revision) == CURRENT) {
      return revision;
    }
    Map<String, String> options = new LinkedHashMap<>(revision.options().asMap());
    if (!options.keySet().removeIf(IGNORED_BY_BATON_0_1.asMatchPredicate())) {
      return revision;
    }
    // The defaults' options are merged into the spec's, so that they are filtered too.
    ObjectNode spec = PlainJson.SHARED.convertValue(revision.spec(), ObjectNode.class);
    options.forEach(spec.putObject("flinkConfiguration")::put);
    Defaults defaults = revision.defaults();
    return new Revision(
        revision.id(),
        PlainJson.SHARED.convertValue(spec, FlinkDeploymentSpec.class),
        new Defaults(null, defaults.podTemplate(), defaults.serviceAccount()),
        true,
        revision.contents());
  }

  /** Whether a command in the pod template replaces the image's entrypoint. */
  boolean keepsTemplatesCommand() {
    return this == BATON_0_1;
  }

  /** Whether a TaskManager is told how much it may stage. If not, it stages nothing. */
  boolean stagesState() {
    return this == CURRENT;
  }

  /** Whether a submitter mounts the JobManager's disks even if nothing names a path on them. */
  boolean keepsUnusedDisks() {
    return this == BATON_0_1;
  }

  /**
   * Whether the pods' user follows the namespace, has a name and may write to their disks. If not,
   * they simply run as the user of the official images.
   */
  boolean adaptsUser() {
    return this == CURRENT;
  }
}
