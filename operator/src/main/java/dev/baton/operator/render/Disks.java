package dev.baton.operator.render;

import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import java.util.Objects;
import java.util.stream.Stream;

/** Recognises the volumes that may be disks, and makes them writable. */
final class Disks {
  private Disks() {}

  /** Whether the volume names a disk directly, without a claim. */
  static boolean isInline(Volume volume) {
    return Stream.of(
            volume.getAwsElasticBlockStore(),
            volume.getAzureDisk(),
            volume.getCinder(),
            volume.getFc(),
            volume.getGcePersistentDisk(),
            volume.getIscsi(),
            volume.getPortworxVolume(),
            volume.getRbd(),
            volume.getVsphereVolume())
        .anyMatch(Objects::nonNull);
  }

  /**
   * A fresh disk belongs to root until the kubelet gives it to the pod's {@code fsGroup}.
   *
   * @param claimTemplates whether the pod's StatefulSet adds claims
   */
  static void makeWritable(
      PodSpec pod, boolean claimTemplates, NamespaceView namespace, long group) {
    PodSecurityContext context = pod.getSecurityContext();
    if (context.getFsGroup() == null
        && (claimTemplates
            || pod.getVolumes().stream().anyMatch(volume -> mayBeFresh(volume, namespace)))) {
      context.setFsGroup(group);
      // Otherwise the kubelet goes through every checkpoint file at each start of a pod.
      context.setFsGroupChangePolicy(
          Objects.requireNonNullElse(context.getFsGroupChangePolicy(), "OnRootMismatch"));
    }
  }

  /**
   * A volume that other pods share is left alone, because changing its group would affect them too.
   */
  private static boolean mayBeFresh(Volume volume, NamespaceView namespace) {
    var claim = volume.getPersistentVolumeClaim();
    return claim != null
        ? !Boolean.TRUE.equals(claim.getReadOnly())
            && namespace.accessModes(Objects.requireNonNullElse(claim.getClaimName(), "")).stream()
                .noneMatch(mode -> mode.endsWith("Many"))
        : volume.getEphemeral() != null || isInline(volume);
  }
}
