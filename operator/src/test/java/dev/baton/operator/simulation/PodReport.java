package dev.baton.operator.simulation;

import dev.baton.api.pod.EvictionRequest;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateRunning;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What the API server knows of a pod.
 *
 * @param container what its kubelet last said
 * @param nodeLost whether Kubernetes has stopped hearing from its node
 */
record PodReport(
    boolean scheduled,
    Container container,
    boolean nodeLost,
    Instant deletionDue,
    EvictionRequest eviction,
    Map<String, String> annotations) {

  /** The state of a pod's one container. */
  enum State {
    NOT_SCHEDULED,
    UNSCHEDULABLE,
    CREATING,
    IMAGE_MISSING,
    CRASH_LOOP,
    RUNNING,
    EXITED
  }

  /**
   * @param starts how often its process has been started
   * @param message the termination message; null for a process that was killed
   */
  record Container(State state, int starts, Instant startedAt, String message) {}

  static String nodeOf(String podUid) {
    return "node-of-" + podUid;
  }

  /** The pod as the API server returns it. Its address is its UID. */
  io.fabric8.kubernetes.api.model.Pod asPod(
      String name, String uid, Instant createdAt, Map<String, String> labels, HasMetadata owner) {
    var pod = new io.fabric8.kubernetes.api.model.Pod();
    ObjectMeta metadata = ApiServer.metadata(name, uid);
    metadata.setLabels(labels);
    metadata.setAnnotations(annotations);
    metadata.setCreationTimestamp(createdAt.toString());
    metadata.setDeletionTimestamp(deletionDue == null ? null : deletionDue.toString());
    metadata.setOwnerReferences(List.of(ApiServer.reference(owner)));
    pod.setMetadata(metadata);
    pod.setSpec(new PodSpec());
    PodStatus status = new PodStatus();
    pod.setStatus(status);
    status.setPhase(container.starts() == 0 ? "Pending" : "Running");
    if (container.state() == State.UNSCHEDULABLE) {
      PodCondition condition = condition("PodScheduled", false);
      condition.setReason("Unschedulable");
      condition.setMessage("0/1 nodes are available: 1 Insufficient memory.");
      status.setConditions(List.of(condition));
    } else if (scheduled) {
      boolean runs = container.state() == State.RUNNING;
      pod.getSpec().setNodeName(nodeOf(uid));
      status.setPodIP(container.starts() > 0 ? uid : null);
      status.setConditions(
          Stream.concat(
                  Stream.of(
                      condition("ContainersReady", runs), condition("Ready", runs && !nodeLost)),
                  Stream.ofNullable(eviction).map(EvictionRequest::asCondition))
              .toList());
      status.setContainerStatuses(List.of(containerStatus()));
      if (container.state() == State.EXITED && owner instanceof Job) {
        status.setPhase(exit().getExitCode() == 0 ? "Succeeded" : "Failed");
      }
    }
    return pod;
  }

  private ContainerStatus containerStatus() {
    ContainerStatus status = new ContainerStatus();
    status.setName("flink-main-container");
    status.setRestartCount(Math.max(0, container.starts() - 1));
    status.setState(
        switch (container.state()) {
          case RUNNING ->
              new ContainerState(
                  new ContainerStateRunning(container.startedAt().toString()), null, null);
          case EXITED -> new ContainerState(null, exit(), null);
          case IMAGE_MISSING -> waiting("ImagePullBackOff");
          case CRASH_LOOP -> waiting("CrashLoopBackOff");
          default -> waiting("ContainerCreating");
        });
    if (container.state() == State.CRASH_LOOP) {
      status.setRestartCount(3);
      status.setLastState(new ContainerState(null, exit(), null));
    }
    return status;
  }

  private ContainerStateTerminated exit() {
    String message = container.message();
    ContainerStateTerminated exit = new ContainerStateTerminated();
    exit.setExitCode(message == null ? 137 : message.startsWith("failed") ? 1 : 0);
    exit.setReason(exit.getExitCode() == 0 ? "Completed" : "Error");
    exit.setMessage(message);
    return exit;
  }

  private static ContainerState waiting(String reason) {
    return new ContainerState(null, null, new ContainerStateWaiting("it does not start", reason));
  }

  private static PodCondition condition(String type, boolean holds) {
    PodCondition condition = new PodCondition();
    condition.setType(type);
    condition.setStatus(holds ? "True" : "False");
    return condition;
  }
}
