package dev.baton.operator.revision;

import dev.baton.api.config.Defaults;
import dev.baton.api.config.EffectiveSpec;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.spec.FlinkDeploymentSpec;
import java.util.List;

/**
 * One version of a spec, with the operator's defaults as they were when it was first seen.
 *
 * @param id stands for what the spec asks of Flink. A job is upgraded when it changes, so it
 *     depends neither on the defaults nor on how Baton renders pods.
 */
public record Revision(String id, FlinkDeploymentSpec spec, Defaults defaults) {
  public static Revision of(FlinkDeploymentSpec spec, Defaults defaults) {
    return new Revision(Fingerprint.of(spec).id(), spec, defaults);
  }

  /** False for options that are addressed to an operator or an autoscaler. */
  public static boolean reachesFlink(String option) {
    return !option.startsWith(OptionKeys.OPERATOR_PREFIX)
        && !option.startsWith(OptionKeys.REST_SERVICE_PREFIX)
        && !option.startsWith("job.autoscaler.");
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
