package dev.baton.operator.render;

import static dev.baton.api.config.PodTemplates.MAIN_CONTAINER;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.baton.api.config.EffectiveSpec;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.RoleSettings;
import dev.baton.api.spec.ConfigMapKeyRef;
import dev.baton.api.spec.DeploymentMode;
import dev.baton.api.spec.SecretKeyRef;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ContainerPortBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.KeyToPathBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.ProjectedVolumeSource;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.fabric8.kubernetes.api.model.VolumeProjectionBuilder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A role's pod template, completed with what all of Baton's pods have in common. */
final class FlinkPod {
  static final String DIRECTORY = "/opt/baton/";

  /** A pod is deleted only when its job has stopped, or must stop at once. */
  private static final long GRACE_SECONDS = 5;

  private final ObjectMeta metadata;
  private final PodSpec pod;
  private final Container main;
  private final ProjectedVolumeSource secrets = new ProjectedVolumeSource();

  /**
   * @param labels Baton's labels for the pod, among them its {@link Labels#COMPONENT}
   */
  FlinkPod(
      Placement placement,
      NamespaceView namespace,
      ResolvedSpec resolved,
      RoleSettings role,
      Map<String, String> labels) {
    EffectiveSpec spec = resolved.effective();
    String component = requireNonNull(labels.get(Labels.COMPONENT));
    PodTemplateSpec template = role.podTemplate();
    metadata =
        metadata(template, labels, Map.of("app", placement.owner().name(), "component", component));
    boolean standalone = resolved.written().mode() == DeploymentMode.STANDALONE;
    metadata
        .getLabels()
        .putIfAbsent(
            "type", standalone ? "flink-standalone-kubernetes" : "flink-native-kubernetes");
    pod = template.getSpec();
    main = mainContainer(pod);

    pod.setServiceAccountName(role.serviceAccount());
    pod.setServiceAccount(null);
    pod.setRestartPolicy("Always");
    main.setImage(spec.image());
    if (spec.imagePullPolicy() != null) {
      main.setImagePullPolicy(spec.imagePullPolicy());
    }
    setResources(role);
    launch(placement, resolved, component);
    ConfigurationVolume.addTo(pod, spec, placement.name());
    if (component.equals(Labels.SUBMITTER) || component.equals(Labels.SWEEPER)) {
      InheritedDisks.removeFrom(this, placement, resolved, namespace);
    }
    InternalTls.mountIn(this, placement, spec);
    boolean masksItsOutput =
        component.equals(Labels.JOB_MANAGER)
            ? placement.guarded()
            : !component.equals(Labels.TASK_MANAGER);
    if (masksItsOutput) {
      MaskedSecrets.mountIn(this, spec);
    }
    fillDefaults();
    if (resolved.compatibility().adaptsUser()) {
      adaptUser(namespace, role);
    } else {
      RestrictedProfile.apply(pod, main, PodIdentity.OF_THE_IMAGE);
    }
  }

  private void adaptUser(NamespaceView namespace, RoleSettings role) {
    PodIdentity identity = PodIdentity.in(namespace.metadata());
    if (RestrictedProfile.apply(pod, main, identity)) {
      PasswdEntry.mountIn(this, identity);
    }
    Disks.makeWritable(
        pod, !role.volumeClaimTemplates().isEmpty(), namespace, identity.volumeGroup());
  }

  PodSpec spec() {
    return pod;
  }

  Container main() {
    return main;
  }

  PodTemplateSpec template() {
    return new PodTemplateSpec(metadata, pod);
  }

  void addLabel(String key, String value) {
    metadata.getLabels().put(key, value);
  }

  void addAnnotation(String key, String value) {
    metadata.getAnnotations().put(key, value);
  }

  void addPort(String name, int number) {
    main.getPorts().removeIf(port -> name.equals(port.getName()));
    main.getPorts()
        .add(new ContainerPortBuilder().withName(name).withContainerPort(number).build());
  }

  void addEnv(EnvVar variable) {
    main.getEnv().removeIf(other -> variable.getName().equals(other.getName()));
    main.getEnv().add(variable);
  }

  void addEnvFromField(String name, String fieldPath) {
    addEnv(
        new EnvVarBuilder()
            .withName(name)
            .withNewValueFrom()
            .withNewFieldRef("v1", fieldPath)
            .endValueFrom()
            .build());
  }

  void mountConfigMap(String directory, String configMap) {
    mount(directory, new VolumeBuilder().withNewConfigMap().withName(configMap).endConfigMap());
  }

  void mountConfigMapKey(String directory, ConfigMapKeyRef source, String file) {
    mount(
        directory,
        new VolumeBuilder()
            .withNewConfigMap()
            .withName(source.name())
            .withItems(new KeyToPathBuilder().withKey(source.key()).withPath(file).build())
            .endConfigMap());
  }

  /**
   * All such keys are mounted in one directory, whose contents the submitter masks in its output.
   */
  void mountSecret(SecretKeyRef source, String file) {
    if (secrets.getSources().isEmpty()) {
      mount("secrets", new VolumeBuilder()).setProjected(secrets);
    }
    secrets
        .getSources()
        .add(
            new VolumeProjectionBuilder()
                .withNewSecret()
                .withName(source.name())
                .withItems(new KeyToPathBuilder().withKey(source.key()).withPath(file).build())
                .endSecret()
                .build());
  }

  Volume mount(String directory, VolumeBuilder source) {
    Volume volume = source.withName("baton-" + directory.replace('/', '-')).build();
    pod.getVolumes().add(volume);
    main.getVolumeMounts()
        .add(
            new VolumeMountBuilder()
                .withName(volume.getName())
                .withMountPath(DIRECTORY + directory)
                .build());
    return volume;
  }

  private void launch(Placement placement, ResolvedSpec resolved, String component) {
    EffectiveSpec spec = resolved.effective();
    if (main.getCommand().isEmpty() || !resolved.compatibility().keepsTemplatesCommand()) {
      String entrypoint = spec.options().get(OptionKeys.ENTRYPOINT).orElse("/docker-entrypoint.sh");
      // Dollar signs are escaped, because the kubelet would expand $(NAME).
      main.setCommand(List.of(entrypoint.replace("$", "$$")));
    }
    main.setArgs(List.of("bash", DIRECTORY + "cluster/" + LaunchFiles.SCRIPT, component));
    mountConfigMap("cluster", placement.name());
    // The volume is in memory, because the configuration that is written there can hold secrets.
    mount("conf", new VolumeBuilder().withNewEmptyDir().withMedium("Memory").endEmptyDir());
    new SecretFiles(spec.secretOptions()).mountIn(this);
  }

  /** Leaves other resources, such as GPUs and ephemeral storage, as the template has them. */
  private void setResources(RoleSettings role) {
    var resources = requireNonNullElseGet(main.getResources(), ResourceRequirements::new);
    resources.getRequests().put("cpu", cores(role.cpu()));
    resources.getRequests().put("memory", bytes(role.memoryBytes()));
    resources.getLimits().put("cpu", cores(role.cpuLimit()));
    resources.getLimits().put("memory", bytes(role.memoryLimitBytes()));
    main.setResources(resources);
  }

  private void fillDefaults() {
    pod.setTerminationGracePeriodSeconds(
        requireNonNullElse(pod.getTerminationGracePeriodSeconds(), GRACE_SECONDS));
    pod.setEnableServiceLinks(requireNonNullElse(pod.getEnableServiceLinks(), false));
    if (Boolean.TRUE.equals(pod.getHostNetwork()) && pod.getDnsPolicy() == null) {
      // Otherwise the pod asks the node's resolver, which does not know the cluster's Service.
      pod.setDnsPolicy("ClusterFirstWithHostNet");
    }
    main.setTerminationMessagePolicy(
        requireNonNullElse(main.getTerminationMessagePolicy(), "FallbackToLogsOnError"));
  }

  private static ObjectMeta metadata(
      PodTemplateSpec template, Map<String, String> batonLabels, Map<String, String> apacheLabels) {
    ObjectMeta given = template.getMetadata();
    Map<String, String> labels = new TreeMap<>(given.getLabels());
    labels.keySet().removeIf(key -> key.startsWith(Labels.PREFIX));
    labels.putAll(apacheLabels);
    labels.putAll(batonLabels);
    Map<String, String> annotations = new TreeMap<>(given.getAnnotations());
    annotations.putIfAbsent("kubectl.kubernetes.io/default-container", MAIN_CONTAINER);
    return new ObjectMetaBuilder(given).withLabels(labels).withAnnotations(annotations).build();
  }

  private static Container mainContainer(PodSpec pod) {
    for (Container container : pod.getContainers()) {
      if (MAIN_CONTAINER.equals(container.getName())) {
        return container;
      }
    }
    Container added = new ContainerBuilder().withName(MAIN_CONTAINER).build();
    pod.getContainers().add(0, added);
    return added;
  }

  private static Quantity cores(BigDecimal cores) {
    long millis = cores.movePointRight(3).setScale(0, RoundingMode.UP).longValueExact();
    return new Quantity(millis % 1000 == 0 ? Long.toString(millis / 1000) : millis + "m");
  }

  private static Quantity bytes(long bytes) {
    if (bytes % (1 << 30) == 0) {
      return new Quantity((bytes >> 30) + "Gi");
    }
    return new Quantity(bytes % (1 << 20) == 0 ? (bytes >> 20) + "Mi" : Long.toString(bytes));
  }
}
