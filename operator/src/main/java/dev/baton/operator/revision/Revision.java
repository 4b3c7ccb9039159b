package dev.baton.operator.revision;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.Defaults;
import dev.baton.api.config.EffectiveSpec;
import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.SessionJobSpecs;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.PlainJson;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One version of a spec, with the operator's defaults as they were when it was first seen.
 *
 * @param id stands for what the spec asks of Flink. A job is upgraded when it changes, so it
 *     depends neither on the defaults nor on how Baton renders pods.
 * @param ofFirstRelease whether release 0.1.0 recorded it. Its job must recover as it ran, so its
 *     pods keep their command, user and disks, and obey no option that had no effect then.
 */
public record Revision(
    String id, FlinkDeploymentSpec spec, Defaults defaults, boolean ofFirstRelease) {
  private static final Pattern IGNORED_BY_FIRST_RELEASE =
      Pattern.compile(
          "user\\.artifacts\\..*|external-resource\\..*\\.kubernetes\\.config-key|kubernetes\\.(persistent-volume-claim.*|flink\\.log\\.dir)");

  public static Revision of(FlinkDeploymentSpec spec, Defaults defaults) {
    return new Revision(Fingerprint.of(spec).id(), spec, defaults, false);
  }

  /** False for options that are addressed to an operator or an autoscaler. */
  public static boolean reachesFlink(String option) {
    return !option.startsWith(OptionKeys.OPERATOR_PREFIX)
        && !option.startsWith(OptionKeys.REST_SERVICE_PREFIX)
        && !option.startsWith("job.autoscaler.");
  }

  /** A session job's revision as it runs on this one of its session. It keeps the job's id. */
  public Revision hosting(Revision job) {
    return new Revision(job.id, SessionJobSpecs.combine(spec, job.spec), defaults, ofFirstRelease);
  }

  /** With only the options that its pods are to obey. */
  public Revision asObeyed() {
    if (!ofFirstRelease
        || options().asMap().keySet().stream()
            .noneMatch(IGNORED_BY_FIRST_RELEASE.asMatchPredicate())) {
      return this;
    }
    ObjectNode obeyed = PlainJson.SHARED.convertValue(spec, ObjectNode.class);
    ObjectNode kept = obeyed.putObject("flinkConfiguration");
    options().asMap().forEach(kept::put);
    kept.properties()
        .removeIf(option -> IGNORED_BY_FIRST_RELEASE.matcher(option.getKey()).matches());
    return new Revision(
        id,
        PlainJson.SHARED.convertValue(obeyed, FlinkDeploymentSpec.class),
        new Defaults(null, defaults.podTemplate(), defaults.serviceAccount()),
        true);
  }

  /** With a spec that has the same id, and may differ in what does not reach Flink. */
  public Revision withSpec(FlinkDeploymentSpec same) {
    return new Revision(id, same, defaults, ofFirstRelease);
  }

  /** Changes with what the job computes, and not with where or how it runs. */
  public String program() {
    return Fingerprint.of(spec).program();
  }

  public FlinkOptions options() {
    return FlinkOptions.of(defaults.flinkConfiguration(), spec.flinkConfiguration());
  }

  /** Whether an option, a SQL variable or a pod template takes a value from a Secret. */
  public boolean readsSecrets() {
    JsonNode all = PlainJson.SHARED.convertValue(List.of(spec, defaults), JsonNode.class);
    return Stream.of("secretKeyRef", "secretRef", "secret")
        .flatMap(field -> all.findValues(field).stream())
        .anyMatch(JsonNode::isObject);
  }

  public EffectiveSpec effective() {
    return EffectiveSpec.of(spec, defaults);
  }

  /** The sorted paths, such as {@code spec.image}, of the fields that make the two ids differ. */
  public List<String> changedFields(Revision other) {
    return Fingerprint.of(spec).changedFields(Fingerprint.of(other.spec));
  }

  /** The id alone, since a spec can hold passwords. */
  @Override
  public String toString() {
    return "Revision " + id;
  }
}
