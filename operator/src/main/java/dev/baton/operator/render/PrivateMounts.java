package dev.baton.operator.render;

import dev.baton.api.config.EffectiveSpec;
import dev.baton.api.config.PodTemplates;
import dev.baton.api.config.RoleSettings;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the submitter's mounts that may hold files which the cluster's pods lack. */
final class PrivateMounts {

  /**
   * What decides the contents of a mount: its volume, and the init containers that may write to it.
   */
  private record Source(
      @Nullable Volume volume, @Nullable String subPath, List<Container> initContainers) {}

  private PrivateMounts() {}

  static List<String> of(EffectiveSpec spec) {
    Map<String, Source> jobManager = sources(spec.jobManager());
    Map<String, Source> taskManager = sources(spec.taskManager());
    Map<String, Source> own = sources(spec.submitter());
    own.entrySet()
        .removeIf(
            mount ->
                mount.getValue().equals(jobManager.get(mount.getKey()))
                    && mount.getValue().equals(taskManager.get(mount.getKey())));
    return List.copyOf(own.keySet());
  }

  private static Map<String, Source> sources(RoleSettings role) {
    PodSpec pod = role.podTemplate().getSpec();
    Map<String, Source> sources = new TreeMap<>();
    pod.getContainers().stream()
        .filter(container -> PodTemplates.MAIN_CONTAINER.equals(container.getName()))
        .flatMap(container -> container.getVolumeMounts().stream())
        .forEach(
            mount ->
                sources.put(
                    mount.getMountPath(),
                    new Source(
                        pod.getVolumes().stream()
                            .filter(volume -> volume.getName().equals(mount.getName()))
                            .findFirst()
                            .orElse(null),
                        mount.getSubPath(),
                        pod.getInitContainers().stream()
                            .filter(
                                init ->
                                    init.getVolumeMounts().stream()
                                        .anyMatch(each -> each.getName().equals(mount.getName())))
                            .toList())));
    return sources;
  }
}
