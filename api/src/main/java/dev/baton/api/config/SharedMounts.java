package dev.baton.api.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.spec.FlinkDeploymentSpec;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Tells which {@code file:} directories are shared by all of a job's pods, and outlive them. */
public record SharedMounts(List<List<Mount>> byRole) {
  private static final List<String> POD_LOCAL_VOLUMES = List.of("emptyDir", "ephemeral");

  /** For pods of which nothing is known. No directory counts as local to them. */
  public static final SharedMounts UNKNOWN = new SharedMounts(List.of());

  /** One mount of a main container. */
  public record Mount(String path, boolean outlivesPod) {}

  public static SharedMounts of(FlinkDeploymentSpec spec, Defaults defaults, FlinkOptions options) {
    return new SharedMounts(
        Stream.of(Role.values())
            .map(role -> mounts(PodTemplates.withOptions(role, spec, defaults, options)))
            .toList());
  }

  /** Whether what is written to the directory, a URI, is lost with the pod that wrote it. */
  public boolean isLocalToPods(String directory) {
    if (!directory.regionMatches(true, 0, "file:", 0, "file:".length())) {
      return false;
    }
    ContainerPath state = ContainerPath.of(directory.substring("file:".length()));
    return byRole.stream()
        .anyMatch(
            mounts ->
                mounts.stream()
                    .filter(mount -> state.isWithin(ContainerPath.of(mount.path())))
                    .max(Comparator.comparingInt(mount -> mount.path().length()))
                    .filter(Mount::outlivesPod)
                    .isEmpty());
  }

  private static List<Mount> mounts(JsonNode template) {
    return template
        .at("/spec/containers")
        .valueStream()
        .filter(container -> container.path("name").asText().equals(PodTemplates.MAIN_CONTAINER))
        .flatMap(container -> container.path("volumeMounts").valueStream())
        .map(mount -> new Mount(mount.path("mountPath").asText(), outlivesPod(template, mount)))
        .toList();
  }

  private static boolean outlivesPod(JsonNode template, JsonNode mount) {
    // A sidecar can mount a remote file system inside an emptyDir, and pass that mount on.
    if (!mount.path("mountPropagation").asText("None").equals("None")) {
      return true;
    }
    // A volume with a name and no source is an emptyDir.
    return template
        .at("/spec/volumes")
        .valueStream()
        .anyMatch(
            volume ->
                volume.path("name").equals(mount.path("name"))
                    && volume.size() > 1
                    && POD_LOCAL_VOLUMES.stream().noneMatch(volume::has));
  }
}
