package dev.baton.operator.render;

import dev.baton.api.config.EffectiveSpec;
import dev.baton.api.config.PodTemplates;
import dev.baton.api.config.Program;
import dev.baton.api.spec.SqlVariable;
import io.fabric8.kubernetes.api.model.EnvFromSource;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSource;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.SecretProjection;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeProjection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * An exception can quote any Secret that one of the job's Flink containers is given. The JobManager
 * and the submitter mask those values in their output, so they mount those Secrets too.
 */
final class MaskedSecrets {
  /** The keys of a Secret that are used. An empty list means all of them. */
  private record Use(String secret, List<String> keys) {}

  private MaskedSecrets() {}

  static void mountIn(FlinkPod pod, EffectiveSpec spec) {
    Stream<Use> ofPods =
        Stream.of(spec.jobManager(), spec.taskManager(), spec.submitter())
            .flatMap(role -> uses(role.podTemplate().getSpec()));
    List<Use> uses =
        Stream.concat(ofPods, ofScript(spec))
            .filter(use -> use.secret() != null)
            .distinct()
            .toList();
    for (int i = 0; i < uses.size(); i++) {
      List<KeyToPath> items =
          uses.get(i).keys().stream().distinct().map(key -> new KeyToPath(key, null, key)).toList();
      // The volume is optional, so that a missing Secret stops only the pod that needs it.
      pod.mount(
          "masked/" + i,
          new VolumeBuilder()
              .withNewSecret()
              .withSecretName(uses.get(i).secret())
              .withItems(items)
              .withOptional(true)
              .endSecret());
    }
  }

  private static Stream<Use> ofScript(EffectiveSpec spec) {
    return spec.program().stream()
        .flatMap(
            program ->
                program instanceof Program.Sql sql && sql.sql().variables() != null
                    ? sql.sql().variables().stream()
                    : Stream.empty())
        .map(SqlVariable::secretKeyRef)
        .filter(Objects::nonNull)
        .map(
            source ->
                new Use(
                    Objects.requireNonNull(source.name()),
                    List.of(Objects.requireNonNull(source.key()))));
  }

  private static Stream<Use> uses(PodSpec pod) {
    return pod.getContainers().stream()
        .filter(container -> PodTemplates.MAIN_CONTAINER.equals(container.getName()))
        .flatMap(
            main ->
                Stream.of(
                        main.getEnv().stream()
                            .map(EnvVar::getValueFrom)
                            .filter(Objects::nonNull)
                            .map(EnvVarSource::getSecretKeyRef)
                            .filter(source -> source != null && source.getKey() != null)
                            .map(source -> new Use(source.getName(), List.of(source.getKey()))),
                        main.getEnvFrom().stream()
                            .map(EnvFromSource::getSecretRef)
                            .filter(Objects::nonNull)
                            .map(source -> new Use(source.getName(), List.of())),
                        pod.getVolumes().stream()
                            .filter(
                                volume ->
                                    main.getVolumeMounts().stream()
                                        .anyMatch(
                                            mount -> mount.getName().equals(volume.getName())))
                            .flatMap(MaskedSecrets::uses))
                    .flatMap(each -> each));
  }

  private static Stream<Use> uses(Volume volume) {
    Stream<SecretProjection> projected =
        Stream.ofNullable(volume.getProjected())
            .flatMap(all -> all.getSources().stream())
            .map(VolumeProjection::getSecret)
            .filter(Objects::nonNull);
    return Stream.concat(
        Stream.ofNullable(volume.getSecret())
            .map(source -> use(source.getSecretName(), source.getItems())),
        projected.map(source -> use(source.getName(), source.getItems())));
  }

  private static Use use(String secret, List<KeyToPath> items) {
    return new Use(secret, items.stream().map(KeyToPath::getKey).filter(Objects::nonNull).toList());
  }
}
