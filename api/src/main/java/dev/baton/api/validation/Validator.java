package dev.baton.api.validation;

import dev.baton.api.config.Defaults;
import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.Policy;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.UpgradeMode;
import java.util.ArrayList;
import java.util.List;

/** Checks a spec, and reports every problem at once. */
public final class Validator {
  private Validator() {}

  public static Findings validate(String name, FlinkDeploymentSpec spec, Defaults defaults) {
    List<Finding> errors = new ArrayList<>();
    FlinkOptions options =
        FlinkOptions.of(defaults.flinkConfiguration(), spec.flinkConfiguration());
    UpgradeMode mode = Policy.of(spec, options).upgradeMode();
    if (spec.image() == null || spec.image().isBlank()) {
      errors.add(
          new Finding(
              "spec.image",
              null,
              "is required; name an image built on Flink's, such as flink:2.2"));
    }
    if (spec.job() == null) {
      errors.add(new Finding("spec.job", null, "is required; session clusters are not supported"));
    }
    if (mode != UpgradeMode.STATELESS && options.get(OptionKeys.CHECKPOINT_DIRECTORY).isEmpty()) {
      errors.add(
          new Finding(
              "spec.job.upgradeMode",
              null,
              "needs a checkpoint directory; set " + OptionKeys.CHECKPOINT_DIRECTORY));
    }
    if (mode == UpgradeMode.SAVEPOINT && options.get(OptionKeys.SAVEPOINT_DIRECTORY).isEmpty()) {
      errors.add(
          new Finding(
              "spec.job.upgradeMode",
              null,
              "needs a savepoint directory; set " + OptionKeys.SAVEPOINT_DIRECTORY));
    }
    return new Findings(errors, List.of());
  }

  public static Findings validateChange(
      String name, FlinkDeploymentSpec old, FlinkDeploymentSpec spec, Defaults defaults) {
    return old.equals(spec) ? new Findings(List.of(), List.of()) : validate(name, spec, defaults);
  }
}
