package dev.baton.operator.revision;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.config.Defaults;
import dev.baton.api.config.EffectiveSpec;
import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.SessionJobSpecs;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.PlainJson;
import java.util.List;
import java.util.stream.Stream;

/**
 * One version of a spec, with the operator's defaults as they were when it was first seen.
 *
 * @param id a hash of the parts of the spec that reach Flink. A job is upgraded when it changes, so
 *     it depends neither on the defaults nor on how Baton renders pods.
 * @param recordedByBaton01 whether Baton 0.1 recorded it. Its pods are then rendered as that
 *     version rendered them.
 */
public record Revision(
    String id, FlinkDeploymentSpec spec, Defaults defaults, boolean recordedByBaton01) {

  public static Revision of(FlinkDeploymentSpec spec, Defaults defaults) {
    return new Revision(Fingerprint.of(spec).id(), spec, defaults, false);
  }

  /** False for options that are addressed to an operator or an autoscaler. */
  public static boolean reachesFlink(String option) {
    return !option.startsWith(OptionKeys.OPERATOR_PREFIX)
        && !option.startsWith(OptionKeys.REST_SERVICE_PREFIX)
        && !option.startsWith("job.autoscaler.");
  }

  /**
   * Whether a change of this option makes a new revision. The one that means
   * job.allowNonRestoredState does not, since the submitter gets that with the release.
   */
  public static boolean includesOption(String option) {
    return reachesFlink(option)
        && !FlinkOptions.spellings(OptionKeys.IGNORE_UNCLAIMED_STATE).contains(option);
  }

  /** Combines this revision of a session with one of its jobs. The result has the job's id. */
  public Revision hosting(Revision job) {
    return new Revision(
        job.id, SessionJobSpecs.combine(spec, job.spec), defaults, recordedByBaton01);
  }

  /**
   * This revision with another spec of the same id, which may differ in what does not reach Flink.
   */
  public Revision withSpec(FlinkDeploymentSpec same) {
    return new Revision(id, same, defaults, recordedByBaton01);
  }

  /** A hash that changes with what the job computes, and not with where or how it runs. */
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
