package dev.baton.operator.render;

import dev.baton.api.config.ContainerPath;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;

/**
 * Gives a name to the user id that Baton has chosen, which a custom image may not know. Hadoop
 * cannot log in a user without a name, and so neither can the file systems that are built on it.
 */
final class PasswdEntry {
  private static final String FILE = "/etc/passwd";
  private static final String VOLUME = "baton-passwd";
  private static final String ANNOTATION = Labels.PREFIX + "passwd";

  private PasswdEntry() {}

  /**
   * The entry is that of the official images. It is kept in an annotation of the pod, so it never
   * changes while the pod runs.
   */
  static void mountIn(FlinkPod pod, PodIdentity identity) {
    if (pod.main().getVolumeMounts().stream()
        .anyMatch(
            mount -> ContainerPath.of(FILE).isWithin(ContainerPath.of(mount.getMountPath())))) {
      return;
    }
    pod.addAnnotation(
        ANNOTATION,
        "root:x:0:0::/root:/bin/bash\nflink:x:%s:%s::/opt/flink:/bin/sh\n"
            .formatted(identity.user(), identity.group()));
    pod.spec()
        .getVolumes()
        .add(
            new VolumeBuilder()
                .withName(VOLUME)
                .withNewDownwardAPI()
                .addNewItem()
                .withPath("passwd")
                .withNewFieldRef("v1", "metadata.annotations['" + ANNOTATION + "']")
                .endItem()
                .endDownwardAPI()
                .build());
    pod.main()
        .getVolumeMounts()
        .add(
            new VolumeMountBuilder()
                .withName(VOLUME)
                .withMountPath(FILE)
                .withSubPath("passwd")
                .build());
  }
}
