package dev.baton.api.validation;

import dev.baton.api.config.Defaults;
import dev.baton.api.config.SessionJobSpecs;
import dev.baton.api.config.Spellings;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.FlinkSessionJobSpec;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks a spec and reports every problem at once. No spec makes it throw or take long. */
public final class Validator {
  private Validator() {}

  /** Checks a new spec by itself. One without errors can be read by {@code EffectiveSpec.of}. */
  public static Findings validate(String name, FlinkDeploymentSpec spec, Defaults defaults) {
    FindingCollector report = new FindingCollector();
    check(name, spec, defaults, report);
    return report.findings();
  }

  /** Checks a spec that Kubernetes has stored, perhaps before a rule was made. */
  public static Findings validateStored(String name, FlinkDeploymentSpec spec, Defaults defaults) {
    FindingCollector report = new FindingCollector();
    check(name, spec, defaults, report);
    return report.findingsSince(report);
  }

  /**
   * Checks a spec and the change to it. A spec that stays as it was has no findings, so its
   * finalizers can always change.
   */
  public static Findings validateChange(
      String name, FlinkDeploymentSpec old, FlinkDeploymentSpec spec, Defaults defaults) {
    FindingCollector report = new FindingCollector();
    FindingCollector stored = new FindingCollector();
    if (!old.equals(spec)) {
      Optional<ResolvedSpec> before = check(name, old, defaults, stored);
      check(name, spec, defaults, report)
          .ifPresent(subject -> before.ifPresent(last -> ChangeRules.check(last, subject, report)));
    }
    return report.findingsSince(stored);
  }

  /**
   * Checks a new session job. One without errors can be read by {@code EffectiveSpec.of} as {@code
   * SessionJobSpecs.combine(session, spec.own())}.
   *
   * @param session a valid spec, or null to skip the rules that need it
   */
  public static Findings validateSessionJob(
      String name,
      FlinkSessionJobSpec spec,
      @Nullable FlinkDeploymentSpec session,
      Defaults defaults) {
    FindingCollector report = new FindingCollector();
    checkSessionJob(name, spec, session, defaults, report);
    return report.findings();
  }

  /** The same for a session job that Kubernetes has stored, perhaps before a rule was made. */
  public static Findings validateStoredSessionJob(
      String name,
      FlinkSessionJobSpec spec,
      @Nullable FlinkDeploymentSpec session,
      Defaults defaults) {
    FindingCollector report = new FindingCollector();
    checkSessionJob(name, spec, session, defaults, report);
    return report.findingsSince(report);
  }

  /** Checks a session job and the change to it. A spec that stays as it was has no findings. */
  public static Findings validateSessionJobChange(
      String name,
      FlinkSessionJobSpec old,
      FlinkSessionJobSpec spec,
      @Nullable FlinkDeploymentSpec session,
      Defaults defaults) {
    FindingCollector report = new FindingCollector();
    FindingCollector stored = new FindingCollector();
    if (!old.equals(spec)) {
      checkSessionJob(name, old, session, defaults, stored);
      if (old.deploymentName() != null && !old.deploymentName().equals(spec.deploymentName())) {
        report.error(
            "spec.deploymentName",
            spec.deploymentName(),
            "cannot be changed; create another FlinkSessionJob for the other session cluster");
      }
      checkSessionJob(name, spec, session, defaults, report)
          .filter(subject -> withinLimits(old.own(), new FindingCollector()))
          .ifPresent(
              subject ->
                  ChangeRules.check(
                      new ResolvedSpec(old.own(), defaults),
                      new ResolvedSpec(spec.own(), defaults),
                      report));
    }
    return report.findingsSince(stored);
  }

  private static Optional<ResolvedSpec> checkSessionJob(
      String name,
      FlinkSessionJobSpec spec,
      @Nullable FlinkDeploymentSpec session,
      Defaults defaults,
      FindingCollector report) {
    if (!withinLimits(spec.own(), report)) {
      return Optional.empty();
    }
    if (!Names.isDnsSubdomain(name) || !Names.isLabelValue(name)) {
      report.error(
          "metadata.name",
          name,
          "use at most 63 lower-case letters, digits, '-' and '.', because it is the value of a label");
    }
    if (spec.deploymentName() == null || !Names.isDnsLabel(spec.deploymentName())) {
      report.error(
          "spec.deploymentName",
          spec.deploymentName(),
          "must name a FlinkDeployment without a job in this namespace");
    }
    if (spec.job() == null) {
      report.error("spec.job", null, "is required; add a job with a jarURI, python or sql");
    }
    ResolvedSpec subject =
        new ResolvedSpec(
            session == null ? spec.own() : SessionJobSpecs.combine(session, spec.own()), defaults);
    JobRules.check(subject, report);
    ScaleRules.check(subject, report);
    OptionRules.check(new ResolvedSpec(spec.own(), Defaults.NONE), report);
    LocationOptionRules.check(new ResolvedSpec(spec.own(), Defaults.NONE), report);
    SessionJobRules.check(new ResolvedSpec(spec.own(), Defaults.NONE), report);
    ResourceRules.checkSubmitter(subject, report);
    PodRules.checkSubmitter(subject, session != null && !report.hasErrors(), report);
    if (session != null) {
      StateRules.check(subject, report);
      ClusterRules.checkConfigurationFile(subject, report);
    }
    return Optional.of(subject);
  }

  private static Optional<ResolvedSpec> check(
      String name, FlinkDeploymentSpec spec, Defaults defaults, FindingCollector report) {
    if (!withinLimits(spec, report)) {
      return Optional.empty();
    }
    ResolvedSpec subject = new ResolvedSpec(spec, defaults);
    ImageRules.name(name, report);
    ImageRules.check(subject, report);
    JobRules.check(subject, report);
    StateRules.check(subject, report);
    ScaleRules.check(subject, report);
    ResourceRules.check(subject, report);
    OptionRules.check(subject, report);
    PortRules.check(subject, report);
    SecretOptionRules.check(subject, report);
    KubernetesOptionRules.check(subject, report);
    ExternalResourceRules.check(subject, report);
    LocationOptionRules.check(subject, report);
    ClusterRules.check(subject, report);
    ExposureRules.check(name, subject, report);
    PodRules.check(subject, report);
    return Optional.of(subject);
  }

  /** Whether Baton sets this option itself, and so refuses or replaces this value. */
  public static boolean overrules(String option, String value) {
    return OwnedOptions.find(Spellings.newest(option))
        .filter(owned -> !owned.allows(value))
        .isPresent();
  }

  private static boolean withinLimits(FlinkDeploymentSpec spec, FindingCollector report) {
    Limits.check(spec, report);
    return !report.hasErrors();
  }
}
