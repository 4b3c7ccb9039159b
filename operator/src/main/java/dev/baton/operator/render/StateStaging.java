package dev.baton.operator.render;

import dev.baton.api.config.EffectiveSpec;
import dev.baton.api.config.FlinkVersion;
import dev.baton.api.config.OptionKeys;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.math.BigDecimal;

/** What a cluster needs so that the submitter can stage state on its TaskManagers. */
final class StateStaging {
  private static final FlinkVersion OLDEST = new FlinkVersion(1, 20);
  private static final String STORAGE_LIMIT = "BATON_STORAGE_LIMIT";

  private StateStaging() {}

  /** Whether its JobManager is to give each task the TaskManager that has its state. */
  static boolean placesTasks(EffectiveSpec spec) {
    return spec.program().isPresent()
        && !spec.flinkVersion().isBefore(OLDEST)
        && !FlinkVersion.NEWEST_TESTED.isBefore(spec.flinkVersion())
        && spec.options().get(OptionKeys.STATE_BACKEND).orElse("").equalsIgnoreCase("rocksdb")
        && spec.options().get("shuffle-service-factory.class").isEmpty();
  }

  /** The kubelet keeps this file equal to the annotation, and empty while the pod has none. */
  static void showCompactionRequest(FlinkPod pod) {
    pod.mount(
        "staging",
        new VolumeBuilder()
            .withNewDownwardAPI()
            .addNewItem()
            .withPath("defer-compactions")
            .withNewFieldRef("v1", "metadata.annotations['" + Labels.DEFER_COMPACTIONS + "']")
            .endItem()
            .endDownwardAPI());
    pod.addEnv(
        new EnvVarBuilder()
            .withName("BATON_DEFER_COMPACTIONS")
            .withValue(FlinkPod.DIRECTORY + "staging/defer-compactions")
            .build());
  }

  /**
   * Tells a TaskManager the limits at which the kubelet would evict it. The kubelet gives the
   * container's own, since a LimitRange may set it.
   */
  static void addDiskLimits(FlinkPod pod) {
    pod.addEnv(
        new EnvVarBuilder()
            .withName(STORAGE_LIMIT)
            .withNewValueFrom()
            .withNewResourceFieldRef()
            .withResource("limits.ephemeral-storage")
            .withDivisor(new Quantity("1"))
            .endResourceFieldRef()
            .endValueFrom()
            .build());
    StringBuilder limits = new StringBuilder("$(" + STORAGE_LIMIT + ")");
    for (Volume volume : pod.spec().getVolumes()) {
      Quantity limit = volume.getEmptyDir() == null ? null : volume.getEmptyDir().getSizeLimit();
      for (VolumeMount mount : pod.main().getVolumeMounts()) {
        if (limit != null && mount.getName().equals(volume.getName())) {
          long bytes =
              limit.getNumericalAmount().min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
          limits.append('\n').append(bytes).append(' ');
          limits.append(mount.getMountPath().replace("$", "$$"));
        }
      }
    }
    pod.addEnv(
        new EnvVarBuilder().withName("BATON_DISK_LIMITS").withValue(limits.toString()).build());
  }
}
