package dev.baton.operator.render;

import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.config.ContainerPath;
import dev.baton.api.config.EffectiveSpec;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.PlainJson;
import dev.baton.api.spec.SubmitterSpec;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodAffinity;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.WeightedPodAffinityTermBuilder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A submitter or a sweeper inherits the JobManager's pod template. This removes the disks that it
 * could not mount while the JobManager has them. An empty directory replaces each, so that its
 * mounts and init containers still work.
 *
 * <p>For a volume that no TaskManager has, and that {@code submitter.podTemplate} does not repeat,
 * the access mode decides:
 *
 * <ul>
 *   <li>{@code ReadWriteMany}, {@code ReadOnlyMany}: The claim stays.
 *   <li>{@code ReadWriteOnce}, or a disk without a claim: It stays only if {@code spec.job}, an
 *       option or a variable names a path on it, or if it is mounted where Flink reads unasked,
 *       such as in {@code /etc} or {@code usrlib}. Temporary and log directories do not count. The
 *       pod then prefers the JobManager's node, since it can start on no other while the JobManager
 *       has the disk.
 *   <li>{@code ReadWriteOncePod}: It never stays.
 * </ul>
 */
final class InheritedDisks {
  /** The options and variables that say where a process keeps files of its own. */
  private static final Pattern SCRATCH =
      Pattern.compile(
          "(blob|web|process|jobmanager|taskmanager|env\\.log|env\\.pid|kubernetes)\\..*"
              + "|io\\.tmp\\.dirs|.*\\.(localdir|local-dir|base-dir)|FLINK_LOG_DIR|TMPDIR");

  /** Where a JVM is told to write its heap dumps and logs. */
  private static final Pattern JVM_OUTPUT = Pattern.compile("-X\\S*|-Djava\\.io\\.tmpdir=\\S*");

  private static final Pattern PATH = Pattern.compile("/[^\\s,;:'\"\\]}]*");

  /** What Flink reads without being told to. */
  private static final List<ContainerPath> READ_BY_FLINK =
      Stream.of(
              "/opt/flink/lib",
              "/opt/flink/usrlib",
              "/opt/flink/plugins",
              "/opt/flink/opt",
              "/opt/flink/.aws",
              "/etc")
          .map(ContainerPath::of)
          .toList();

  private final FlinkPod pod;
  private final FlinkDeploymentSpec written;
  private final EffectiveSpec spec;

  private InheritedDisks(FlinkPod pod, FlinkDeploymentSpec written, EffectiveSpec spec) {
    this.pod = pod;
    this.written = written;
    this.spec = spec;
  }

  static void removeFrom(
      FlinkPod pod, Placement placement, ResolvedSpec resolved, NamespaceView namespace) {
    InheritedDisks disks = new InheritedDisks(pod, resolved.written(), resolved.effective());
    List<Volume> volumes = pod.spec().getVolumes();
    boolean needsItsNode = false;
    for (int i = 0; i < volumes.size(); i++) {
      Volume volume = volumes.get(i);
      if (!disks.isOnlyTheJobManagers(volume)) {
        continue;
      }
      List<String> modes =
          volume.getPersistentVolumeClaim() == null
              ? List.of()
              : namespace.accessModes(claim(volume));
      if (modes.contains("ReadWriteMany") || modes.contains("ReadOnlyMany")) {
        continue;
      }
      // A claim whose access modes are unknown may be one that pods can share.
      boolean mayBeNeeded =
          (volume.getPersistentVolumeClaim() != null && modes.isEmpty())
              || resolved.compatibility().keepsUnusedDisks()
              || disks.isNeeded(volume);
      if (!modes.contains("ReadWriteOncePod") && mayBeNeeded) {
        needsItsNode = true;
      } else {
        volumes.set(
            i, new VolumeBuilder().withName(volume.getName()).withNewEmptyDir().and().build());
      }
    }
    if (needsItsNode) {
      preferNodeOfJobManager(pod.spec(), placement.flinkCluster().owner());
    }
    removeDevicesWithoutADisk(pod.spec());
  }

  /** A disk that the TaskManagers have too is one that pods can share. */
  private boolean isOnlyTheJobManagers(Volume volume) {
    return (volume.getPersistentVolumeClaim() != null || Disks.isInline(volume))
        && !isTheSubmittersOwn(volume)
        && spec.taskManager().podTemplate().getSpec().getVolumes().stream()
            .noneMatch(
                other ->
                    other.equals(volume)
                        || (!claim(volume).isEmpty() && claim(other).equals(claim(volume))));
  }

  private boolean isTheSubmittersOwn(Volume volume) {
    return Optional.ofNullable(written.submitter()).map(SubmitterSpec::podTemplate).stream()
        .flatMap(template -> template.at("/spec/volumes").valueStream())
        .anyMatch(own -> own.path("name").asText().equals(volume.getName()));
  }

  /** Whether the job, an option or a variable names a path on it, or Flink looks there. */
  private boolean isNeeded(Volume volume) {
    List<ContainerPath> named =
        texts()
            .flatMap(text -> PATH.matcher(JVM_OUTPUT.matcher(text).replaceAll("")).results())
            .map(path -> ContainerPath.of(path.group()))
            .toList();
    return pod.main().getVolumeMounts().stream()
        .filter(mount -> volume.getName().equals(mount.getName()))
        .map(mount -> ContainerPath.of(mount.getMountPath()))
        .anyMatch(
            mount ->
                named.stream().anyMatch(path -> path.isWithin(mount))
                    || READ_BY_FLINK.stream().anyMatch(mount::overlaps));
  }

  private Stream<String> texts() {
    return Stream.of(
            textsIn(PlainJson.SHARED.convertValue(written, JsonNode.class).path("job")),
            spec.options().asMap().entrySet().stream()
                .filter(option -> !SCRATCH.matcher(option.getKey()).matches())
                .map(Map.Entry::getValue),
            pod.main().getEnv().stream()
                .filter(variable -> !SCRATCH.matcher(variable.getName()).matches())
                .map(EnvVar::getValue)
                .filter(Objects::nonNull),
            pod.main().getCommand().stream(),
            spec.options().get("jobmanager.archive.fs.dir").stream())
        .flatMap(texts -> texts);
  }

  private static Stream<String> textsIn(JsonNode node) {
    return node.isTextual()
        ? Stream.of(node.asText())
        : node.valueStream().flatMap(InheritedDisks::textsIn);
  }

  /**
   * The affinity is only preferred, because a sweeper or a submitter also runs while there is no
   * JobManager.
   */
  private static void preferNodeOfJobManager(PodSpec pod, Owner owner) {
    Affinity affinity = requireNonNullElseGet(pod.getAffinity(), Affinity::new);
    PodAffinity toPods = requireNonNullElseGet(affinity.getPodAffinity(), PodAffinity::new);
    toPods
        .getPreferredDuringSchedulingIgnoredDuringExecution()
        .add(
            new WeightedPodAffinityTermBuilder()
                .withWeight(100)
                .withNewPodAffinityTerm()
                .withTopologyKey("kubernetes.io/hostname")
                .withNewLabelSelector()
                .addToMatchLabels(Labels.OWNER_UID, owner.uid())
                .addToMatchLabels(Labels.COMPONENT, Labels.JOB_MANAGER)
                .endLabelSelector()
                .endPodAffinityTerm()
                .build());
    affinity.setPodAffinity(toPods);
    pod.setAffinity(affinity);
  }

  /** Kubernetes refuses an empty directory as a raw device. */
  private static void removeDevicesWithoutADisk(PodSpec pod) {
    List<String> directories =
        pod.getVolumes().stream()
            .filter(volume -> volume.getEmptyDir() != null)
            .map(Volume::getName)
            .toList();
    Stream.concat(pod.getInitContainers().stream(), pod.getContainers().stream())
        .forEach(
            container ->
                container
                    .getVolumeDevices()
                    .removeIf(device -> directories.contains(device.getName())));
  }

  private static String claim(Volume volume) {
    return Optional.ofNullable(volume.getPersistentVolumeClaim())
        .map(source -> source.getClaimName())
        .orElse("");
  }
}
