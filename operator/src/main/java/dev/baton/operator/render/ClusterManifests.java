package dev.baton.operator.render;

import dev.baton.api.config.EffectiveSpec;
import dev.baton.api.config.RoleSettings;
import dev.baton.operator.revision.Revision;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServicePortBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
import java.util.Map;

/** The objects of one cluster: a standalone Flink session cluster that runs one revision. */
public final class ClusterManifests {
  private static final String REST = "rest";

  private final Owner owner;
  private final String revision;
  private final int cluster;
  private final EffectiveSpec spec;
  private final Ports ports;

  public ClusterManifests(Owner owner, Revision revision, int cluster) {
    this.owner = owner;
    this.revision = revision.id();
    this.cluster = cluster;
    this.spec = revision.effective();
    this.ports = Ports.of(spec.options());
  }

  /** What every pod of the cluster starts from, its submitters too. */
  public ConfigMap configMap() {
    return new ConfigMapBuilder()
        .withMetadata(metadata(owner.clusterName(cluster), labels()))
        .withData(
            LaunchFiles.of(
                ClusterOptions.of(owner, spec, cluster), new SecretFiles(spec.secretOptions())))
        .build();
  }

  /** The JobManager's address within the cluster. It never waits for a probe. */
  public Service service() {
    return jobManagerService(
            owner.clusterName(cluster),
            port("rpc", ports.rpc()),
            port("blob", ports.blob()),
            port(REST, ports.rest()))
        .editSpec()
        .withPublishNotReadyAddresses(true)
        .endSpec()
        .build();
  }

  /** The resource's lasting address for people and tools, as it is while this cluster serves. */
  public Service restService() {
    return jobManagerService(owner.restServiceName(), port(REST, ports.rest())).build();
  }

  public StatefulSet jobManager(boolean up) {
    FlinkPod pod = pod(spec.jobManager(), Labels.JOB_MANAGER);
    pod.addPort(REST, ports.rest());
    pod.addPort("rpc", ports.rpc());
    pod.addPort("blob", ports.blob());
    Container main = pod.main();
    if (main.getStartupProbe() == null) {
      // How long a start may take is for the operator to judge, which can also say why it failed.
      main.setStartupProbe(restProbe(1, Integer.MAX_VALUE));
    }
    if (main.getLivenessProbe() == null) {
      // A restart costs the job its run, so only two minutes of silence earn one.
      main.setLivenessProbe(restProbe(10, 12));
    }
    int replicas = up ? spec.jobManager().replicas() : 0;
    return statefulSet(owner.jobManagerName(cluster), Labels.JOB_MANAGER, replicas, pod);
  }

  public StatefulSet taskManager(boolean up) {
    FlinkPod pod = pod(spec.taskManager(), Labels.TASK_MANAGER);
    pod.addPort("rpc", ports.taskManagerRpc());
    pod.addPort("data", ports.data());
    pod.addEnvFromField("BATON_POD_IP", "status.podIP");
    int replicas = up ? spec.taskManager().replicas() : 0;
    return statefulSet(owner.taskManagerName(cluster), Labels.TASK_MANAGER, replicas, pod);
  }

  private FlinkPod pod(RoleSettings role, String component) {
    return new FlinkPod(owner, spec, role, cluster, labels(component));
  }

  private StatefulSet statefulSet(String name, String component, int replicas, FlinkPod pod) {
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

  private static Probe restProbe(int periodSeconds, int failures) {
    return new ProbeBuilder()
        .withNewHttpGet()
        .withPath("/config")
        .withNewPort(REST)
        .endHttpGet()
        .withPeriodSeconds(periodSeconds)
        .withTimeoutSeconds(10)
        .withFailureThreshold(failures)
        .build();
  }
}
