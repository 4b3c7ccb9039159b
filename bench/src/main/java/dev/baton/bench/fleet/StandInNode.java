package dev.baton.bench.fleet;

import dev.baton.operator.decide.model.Ids;
import dev.baton.operator.observe.workload.OwnObjects;
import dev.baton.operator.render.Labels;
import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Does what the controllers and a kubelet would: each StatefulSet and Job gets a pod that runs at
 * once.
 */
final class StandInNode {
  private final KubernetesClient client;
  private final StandInFlink flink;
  private final List<ExecutorService> lanes =
      Stream.generate(Executors::newSingleThreadExecutor).limit(4).toList();
  private final Map<String, String> addressOfPod = new ConcurrentHashMap<>();
  private final Map<String, StandInFlink.JobManager> jobManagers = new ConcurrentHashMap<>();
  private final AtomicInteger podsMade = new AtomicInteger();

  StandInNode(KubernetesClient client, StandInFlink flink) {
    this.client = client;
    this.flink = flink;
  }

  void start() {
    client.apps().statefulSets().inAnyNamespace().inform(handler(this::follow));
    client
        .batch()
        .v1()
        .jobs()
        .inAnyNamespace()
        .inform(handler(job -> startPod(job, job.getSpec().getTemplate())));
  }

  int pods() {
    return addressOfPod.size();
  }

  StandInFlink.JobManager jobManager(String uid, int cluster) {
    return jobManagers.computeIfAbsent(uid + "/" + cluster, key -> new StandInFlink.JobManager());
  }

  private <T extends HasMetadata> ResourceEventHandler<T> handler(Consumer<T> present) {
    return new ResourceEventHandler<>() {
      @Override
      public void onAdd(T workload) {
        inOrder(workload, () -> present.accept(workload));
      }

      @Override
      public void onUpdate(T old, T workload) {
        onAdd(workload);
      }

      @Override
      public void onDelete(T workload, boolean unknown) {
        inOrder(workload, () -> endPod(workload));
      }
    };
  }

  private void inOrder(HasMetadata workload, Runnable task) {
    lanes
        .get(Math.floorMod(workload.getMetadata().getName().hashCode(), lanes.size()))
        .execute(task);
  }

  private void follow(StatefulSet set) {
    if (set.getSpec().getReplicas() > 0) {
      startPod(set, set.getSpec().getTemplate());
      return;
    }
    endPod(set);
    Long generation = set.getMetadata().getGeneration();
    if (!generation.equals(set.getStatus().getObservedGeneration())) {
      try {
        client
            .apps()
            .statefulSets()
            .resource(set)
            .subresource("status")
            .patch(
                PatchContext.of(PatchType.JSON_MERGE),
                "{\"status\":{\"observedGeneration\":" + generation + "}}");
      } catch (KubernetesClientException e) {
        if (e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
          throw e;
        }
      }
    }
  }

  private void startPod(HasMetadata workload, PodTemplateSpec template) {
    String name = workload.getMetadata().getName() + "-0";
    if (addressOfPod.containsKey(name)) {
      return;
    }
    int serial = podsMade.incrementAndGet();
    String address =
        "127." + (1 + serial / 62_500) + "." + (serial / 250 % 250) + "." + (1 + serial % 250);
    addressOfPod.put(name, address);
    Pod wanted =
        new PodBuilder()
            .withMetadata(template.getMetadata())
            .editMetadata()
            .withName(name)
            .withNamespace(workload.getMetadata().getNamespace())
            .endMetadata()
            .withSpec(template.getSpec())
            .editSpec()
            .withNodeName("stand-in")
            .endSpec()
            .build();
    wanted.addOwnerReference(workload);
    Pod pod = client.pods().resource(wanted).create();
    Map<String, String> labels = pod.getMetadata().getLabels();
    String uid = Objects.requireNonNull(labels.get(Labels.OWNER_UID));
    String component = Objects.requireNonNull(labels.get(Labels.COMPONENT));
    StandInFlink.JobManager jobManager = jobManager(uid, OwnObjects.number(pod, Labels.CLUSTER));
    if (component.equals(Labels.JOB_MANAGER)) {
      flink.addJobManager(address, jobManager);
    } else if (component.equals(Labels.TASK_MANAGER)) {
      jobManager.taskManager = address;
    } else if (component.equals(Labels.SUBMITTER)) {
      flink.addSubmitter(
          address,
          pod.getMetadata().getUid(),
          Ids.job(uid, OwnObjects.number(pod, Labels.ATTEMPT)),
          jobManager);
    }
    String now = pod.getMetadata().getCreationTimestamp();
    var state =
        component.equals(Labels.SWEEPER)
            ? new ContainerStateBuilder()
                .withNewTerminated()
                .withExitCode(0)
                .withMessage("spared")
                .endTerminated()
            : new ContainerStateBuilder().withNewRunning(now);
    var status =
        new PodStatusBuilder(pod.getStatus())
            .withPhase("Running")
            .withPodIP(address)
            .withHostIP("127.0.0.1")
            .withStartTime(now);
    for (String condition :
        List.of(
            "PodReadyToStartContainers",
            "Initialized",
            "Ready",
            "ContainersReady",
            "PodScheduled")) {
      status
          .addNewCondition()
          .withType(condition)
          .withStatus("True")
          .withLastTransitionTime(now)
          .endCondition();
    }
    status
        .addNewContainerStatus()
        .withName("flink-main-container")
        .withReady(true)
        .withRestartCount(0)
        .withImage("flink")
        .withImageID("flink")
        .withContainerID("containerd://" + pod.getMetadata().getUid())
        .withState(state.build())
        .endContainerStatus();
    pod.setStatus(status.build());
    client.pods().resource(pod).updateStatus();
  }

  private void endPod(HasMetadata workload) {
    String name = workload.getMetadata().getName() + "-0";
    String address = addressOfPod.remove(name);
    if (address != null) {
      flink.remove(address);
      client
          .pods()
          .inNamespace(workload.getMetadata().getNamespace())
          .withName(name)
          .withGracePeriod(0)
          .delete();
    }
  }
}
