package dev.baton.api.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.JobSpec;
import dev.baton.api.spec.SecretOption;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a valid spec means: every default applied, every unit parsed, every template merged. */
public record EffectiveSpec(
    String image,
    @Nullable String imagePullPolicy,
    FlinkVersion flinkVersion,
    String serviceAccount,
    FlinkOptions options,
    List<SecretOption> secretOptions,
    RoleSettings jobManager,
    RoleSettings taskManager,
    int parallelism,
    int slotsPerTaskManager,
    Optional<String> jarPath,
    Optional<String> entryClass,
    List<String> args,
    Policy policy) {

  /** Reads a spec in which validation found no error. */
  public static EffectiveSpec of(FlinkDeploymentSpec spec, Defaults defaults) {
    FlinkOptions options =
        FlinkOptions.of(defaults.flinkConfiguration(), spec.flinkConfiguration());
    JobSpec job = Objects.requireNonNull(spec.job(), "spec.job");
    Scale scale = Scale.of(spec, options);
    return new EffectiveSpec(
        Objects.requireNonNull(spec.image(), "spec.image"),
        given(spec.imagePullPolicy()).orElse(null),
        given(spec.flinkVersion()).flatMap(FlinkVersion::parse).orElseThrow(),
        given(spec.serviceAccount())
            .or(() -> accountIn(spec.podTemplate()))
            .or(() -> given(defaults.serviceAccount()))
            .or(() -> accountIn(defaults.podTemplate()))
            .orElse("default"),
        options,
        List.copyOf(Objects.requireNonNullElse(spec.flinkConfigurationFrom(), List.of())),
        new RoleSettings(Role.JOB_MANAGER, spec, defaults, options),
        new RoleSettings(Role.TASK_MANAGER, spec, defaults, options),
        scale.parallelism(),
        scale.slotsPerTaskManager(),
        given(job.jarURI()).flatMap(JarPaths::parse),
        given(job.entryClass()),
        List.copyOf(Objects.requireNonNullElse(job.args(), List.of())),
        Policy.of(spec, options));
  }

  public Optional<String> checkpointDirectory() {
    return options.get(OptionKeys.CHECKPOINT_DIRECTORY);
  }

  public Optional<String> savepointDirectory() {
    return options.get(OptionKeys.SAVEPOINT_DIRECTORY);
  }

  private static Optional<String> accountIn(@Nullable JsonNode podTemplate) {
    return podTemplate == null
        ? Optional.empty()
        : given(podTemplate.at("/spec/serviceAccountName").textValue());
  }

  /** Templating tools write an unset value as an empty string. */
  private static Optional<String> given(@Nullable String text) {
    return Optional.ofNullable(text).filter(value -> !value.isEmpty());
  }
}
