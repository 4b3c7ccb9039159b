package dev.baton.operator.render;

import static dev.baton.api.config.PodTemplates.CONFIGURATION_VOLUME;

import dev.baton.api.config.EffectiveSpec;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import java.util.stream.Stream;

/**
 * Flink's configuration for a sidecar. It has none of the options that come from Secrets.
 *
 * <p>It also holds the files of {@code logConfiguration}. An init container can mount it too.
 */
final class ConfigurationVolume {
  private ConfigurationVolume() {}

  /** Adds the volume only if the template mounts it and does not define it. */
  static void addTo(PodSpec pod, EffectiveSpec spec, String configMap) {
    boolean mounted =
        Stream.concat(pod.getInitContainers().stream(), pod.getContainers().stream())
            .flatMap(container -> container.getVolumeMounts().stream())
            .anyMatch(mount -> CONFIGURATION_VOLUME.equals(mount.getName()));
    boolean defined =
        pod.getVolumes().stream().anyMatch(volume -> CONFIGURATION_VOLUME.equals(volume.getName()));
    if (mounted && !defined) {
      pod.getVolumes()
          .add(
              new VolumeBuilder()
                  .withName(CONFIGURATION_VOLUME)
                  .withNewConfigMap()
                  .withName(configMap)
                  .withItems(
                      Stream.concat(
                              Stream.of(LaunchFiles.configurationFile(spec)),
                              spec.logConfiguration().keySet().stream())
                          .map(file -> new KeyToPath(file, null, file))
                          .toList())
                  .endConfigMap()
                  .build());
    }
  }
}
