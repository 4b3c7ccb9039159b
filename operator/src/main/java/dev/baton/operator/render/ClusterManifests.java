package dev.baton.operator.render;

import dev.baton.api.config.EffectiveSpec;
import dev.baton.api.config.HighAvailability;
import dev.baton.api.config.RoleSettings;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServicePortBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSetPersistentVolumeClaimRetentionPolicy;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The objects of one cluster: a standalone Flink session cluster that runs one revision. */
public final class ClusterManifests {
  private static final String REST = "rest";

  private final Placement placement;
  private final NamespaceView namespace;
  private final Owner owner;
  private final String revision;
  private final int cluster;
  private final ResolvedSpec resolved;
  private final EffectiveSpec spec;
  private final Ports ports;

  /** For what is the same in every namespace, such as the pods' sizes and the RoleBinding. */
  public ClusterManifests(Placement placement) {
    this(placement, NamespaceView.UNKNOWN);
  }

  public ClusterManifests(Placement placement, NamespaceView namespace) {
    this.placement = placement;
    this.namespace = namespace;
    this.owner = placement.owner();
    this.revision = placement.revision().id();
    this.cluster = placement.cluster();
    this.resolved = ResolvedSpec.of(placement);
    this.spec = resolved.effective();
    this.ports = Ports.of(spec.options());
  }

  /**
   * The ConfigMap that the cluster's pods and its submitters mount, with the REST guard's files.
   */
  public ConfigMap configMap(String tokenSha256, String guardJar) {
    ConfigMap files = placement.configMap(spec);
    if (placement.guarded()) {
      files.getBinaryData().put("guard.jar", guardJar);
      files.getData().put("token-sha256", tokenSha256);
      if (StateStaging.placesTasks(spec)) {
        files.getData().put("place-tasks", "true");
      }
      if (spec.program().isEmpty()) {
        files.getData().put("session", "true");
      }
      if (Boolean.TRUE.equals(placement.revision().spec().openToClients())) {
        files.getData().put("open", "true");
      }
    }
    return files;
  }

  /**
   * The JobManager's address within the cluster. A single JobManager is published before its pod is
   * ready, which saves the wait for a probe.
   */
  public Service service() {
    return jobManagerService(
            owner.clusterName(cluster),
            port("rpc", ports.rpc()),
            port("blob", ports.blob()),
            port(REST, ports.rest()))
        .editSpec()
        .withPublishNotReadyAddresses(spec.jobManager().replicas() == 1)
        .endSpec()
        .build();
  }

  /** The resource's stable address for people and tools, pointing at this cluster. */
  public Service restService() {
    return jobManagerService(owner.restServiceName(), port(REST, ports.rest())).build();
  }

  public StatefulSet jobManager(boolean up) {
    FlinkPod pod = pod(spec.jobManager(), Labels.JOB_MANAGER);
    pod.addPort(REST, ports.rest());
    pod.addPort("rpc", ports.rpc());
    pod.addPort("blob", ports.blob());
    if (spec.highAvailability()) {
      pod.addLabel(Labels.HA_CLUSTER, placement.name());
      pod.addEnvFromField("BATON_POD_IP", "status.podIP");
    }
    if (spec.restTls()) {
      pod.addLabel(Labels.REST_TLS, "true");
    }
    if (placement.guarded()) {
      pod.addLabel(Labels.GUARDED, "true");
    }
    Probes.addToJobManager(pod.main(), spec);
    int replicas = up ? spec.jobManager().replicas() : 0;
    return statefulSet(
        owner.jobManagerName(cluster), Labels.JOB_MANAGER, replicas, pod, spec.jobManager());
  }

  /**
   * It has {@code count} replicas, or else as many as the revision says, and the spares in
   * addition.
   */
  public StatefulSet taskManager(boolean up, @Nullable Integer count, int spares) {
    FlinkPod pod = pod(spec.taskManager(), Labels.TASK_MANAGER);
    pod.addPort("rpc", ports.taskManagerRpc());
    pod.addPort("data", ports.data());
    pod.addEnvFromField("BATON_POD_IP", "status.podIP");
    if (spec.program().isPresent() && resolved.compatibility().stagesState()) {
      StateStaging.addDiskLimits(pod);
      StateStaging.showCompactionRequest(pod);
    }
    Probes.addToTaskManager(pod.main());
    int wanted = up ? Objects.requireNonNullElse(count, spec.taskManager().replicas()) : 0;
    int replicas = wanted == 0 ? 0 : wanted + spares;
    return statefulSet(
        owner.taskManagerName(cluster), Labels.TASK_MANAGER, replicas, pod, spec.taskManager());
  }

  /**
   * Gives the chart's account the rights that Kubernetes high availability needs, while this
   * cluster needs them.
   */
  public Optional<RoleBinding> roleBinding(String account) {
    if (HighAvailability.of(spec.options()) != HighAvailability.KUBERNETES
        || Stream.of(spec.jobManager(), spec.taskManager())
            .noneMatch(role -> role.serviceAccount().equals(account))) {
      return Optional.empty();
    }
    return Optional.of(
        new RoleBindingBuilder()
            .withMetadata(metadata(placement.name(), labels()))
            .withNewRoleRef("rbac.authorization.k8s.io", "Role", account + "-high-availability")
            .addNewSubject(null, "ServiceAccount", account, owner.namespace())
            .build());
  }

  private FlinkPod pod(RoleSettings role, String component) {
    return new FlinkPod(placement, namespace, resolved, role, labels(component));
  }

  private StatefulSet statefulSet(
      String name, String component, int replicas, FlinkPod pod, RoleSettings role) {
    List<PersistentVolumeClaim> claims = role.volumeClaimTemplates();
    return new StatefulSetBuilder()
        .withMetadata(metadata(name, labels(component)))
        .withNewSpec()
        .withReplicas(replicas)
        .withServiceName(owner.clusterName(cluster))
        .withPodManagementPolicy("Parallel")
        // A later Baton may render another template, and that must restart no pod.
        .withNewUpdateStrategy()
        .withType("OnDelete")
        .endUpdateStrategy()
        .withNewSelector()
        .withMatchLabels(Labels.selector(owner, cluster, component))
        .endSelector()
        .withTemplate(pod.template())
        .withVolumeClaimTemplates(claims)
        // A cluster's name is never used again, so its claims would never be mounted again.
        .withPersistentVolumeClaimRetentionPolicy(
            claims.isEmpty()
                ? null
                : new StatefulSetPersistentVolumeClaimRetentionPolicy("Delete", "Delete"))
        .endSpec()
        .build();
  }

  private ServiceBuilder jobManagerService(String name, ServicePort... servicePorts) {
    return new ServiceBuilder()
        .withMetadata(metadata(name, labels()))
        .withNewSpec()
        .withType("ClusterIP")
        .withSelector(Labels.selector(owner, cluster, Labels.JOB_MANAGER))
        .withPorts(servicePorts)
        .endSpec();
  }

  private ObjectMeta metadata(String name, Map<String, String> labels) {
    return new ObjectMetaBuilder()
        .withNamespace(owner.namespace())
        .withName(name)
        .withLabels(labels)
        .build();
  }

  private Map<String, String> labels() {
    return Labels.ofCluster(owner, revision, cluster);
  }

  private Map<String, String> labels(String component) {
    Map<String, String> labels = labels();
    labels.put(Labels.COMPONENT, component);
    return labels;
  }

  private static ServicePort port(String name, int number) {
    return new ServicePortBuilder()
        .withName(name)
        .withProtocol("TCP")
        .withPort(number)
        .withTargetPort(new IntOrString(number))
        .build();
  }
}
