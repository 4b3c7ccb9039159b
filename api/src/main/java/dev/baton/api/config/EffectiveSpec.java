package dev.baton.api.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.SecretOption;
import dev.baton.api.spec.SubmitterSpec;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a valid spec means: every default applied, every unit parsed, every template merged.
 *
 * @param serviceAccount of the pods whose role names no other
 * @param program empty for a session cluster
 * @param logConfiguration the contents of files for Flink's configuration directory, by name
 */
public record EffectiveSpec(
    String image,
    @Nullable String imagePullPolicy,
    FlinkVersion flinkVersion,
    String serviceAccount,
    FlinkOptions options,
    List<SecretOption> secretOptions,
    RoleSettings jobManager,
    RoleSettings taskManager,
    RoleSettings submitter,
    int parallelism,
    int slotsPerTaskManager,
    Optional<Program> program,
    Map<String, String> logConfiguration,
    boolean keepMainAlive,
    Policy policy) {

  /** Reads a spec in which validation found no error. */
  public static EffectiveSpec of(FlinkDeploymentSpec spec, Defaults defaults) {
    FlinkOptions options =
        FlinkOptions.of(defaults.flinkConfiguration(), spec.flinkConfiguration());
    Scale scale = Scale.of(spec, options);
    RoleSettings jobManager = new RoleSettings(Role.JOB_MANAGER, spec, defaults, options);
    return new EffectiveSpec(
        Objects.requireNonNull(spec.image(), "spec.image"),
        given(spec.imagePullPolicy()).orElse(null),
        given(spec.flinkVersion()).flatMap(FlinkVersion::parse).orElseThrow(),
        serviceAccount(spec, defaults, options),
        options,
        List.copyOf(Objects.requireNonNullElse(spec.flinkConfigurationFrom(), List.of())),
        jobManager,
        new RoleSettings(Role.TASK_MANAGER, spec, defaults, options),
        new RoleSettings(jobManager, spec, defaults, options),
        scale.parallelism(),
        scale.slotsPerTaskManager(),
        Optional.ofNullable(spec.job()).map(Program::of),
        Collections.unmodifiableMap(
            new TreeMap<>(
                Objects.requireNonNullElse(spec.logConfiguration(), Map.<String, String>of()))),
        Optional.ofNullable(spec.submitter()).map(SubmitterSpec::keepAlive).orElse(false),
        Policy.of(spec, options));
  }

  /** Whether Flink's own high availability is on, of whichever type. */
  public boolean highAvailability() {
    return HighAvailability.of(options) != HighAvailability.NONE;
  }

  public boolean restTls() {
    return options.flag(OptionKeys.REST_TLS).or(() -> options.flag(OptionKeys.TLS)).orElse(false);
  }

  /** Whether the spec brings certificates of its own for Flink's internal connections. */
  public boolean ownInternalTls() {
    return options
        .flag(OptionKeys.INTERNAL_TLS)
        .or(() -> options.flag(OptionKeys.TLS))
        .orElse(false);
  }

  static String serviceAccount(FlinkDeploymentSpec spec, Defaults defaults, FlinkOptions options) {
    return given(spec.serviceAccount())
        .or(() -> options.get("kubernetes.service-account").flatMap(EffectiveSpec::given))
        .or(() -> accountIn(spec.podTemplate()))
        .or(() -> given(defaults.serviceAccount()))
        .or(() -> accountIn(defaults.podTemplate()))
        .orElse("default");
  }

  public Optional<String> checkpointDirectory() {
    return options.get(OptionKeys.CHECKPOINT_DIRECTORY);
  }

  public Optional<String> savepointDirectory() {
    return options.get(OptionKeys.SAVEPOINT_DIRECTORY);
  }

  static Optional<String> accountIn(@Nullable JsonNode podTemplate) {
    return podTemplate == null
        ? Optional.empty()
        : given(podTemplate.at("/spec/serviceAccountName").textValue());
  }

  /** Templating tools write an unset value as an empty string. */
  private static Optional<String> given(@Nullable String text) {
    return Optional.ofNullable(text).filter(value -> !value.isEmpty());
  }
}
