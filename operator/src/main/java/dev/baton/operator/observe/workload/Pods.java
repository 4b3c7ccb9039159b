package dev.baton.operator.observe.workload;

import dev.baton.api.pod.EvictionRequest;
import dev.baton.api.pod.PodConditions;
import dev.baton.operator.observation.NodeState;
import dev.baton.operator.observation.PodView;
import dev.baton.operator.observation.ProcessExit;
import dev.baton.operator.remote.Endpoint;
import dev.baton.operator.render.Labels;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateRunning;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads single pods. */
public final class Pods {
  static final String MAIN_CONTAINER = "flink-main-container";

  /** A working kubelet confirms a deletion well within this after the grace period. */
  private static final Duration CONFIRMATION = Duration.ofSeconds(15);

  private Pods() {}

  /** All that the pod itself shows, and nothing of its node or of what Flink says of it. */
  public static PodView view(Pod pod, Instant now) {
    return new PodView(
        pod.getMetadata().getName(),
        pod.getMetadata().getUid(),
        role(pod),
        pod.getSpec().getNodeName(),
        address(pod),
        process(pod),
        deletionDue(pod),
        nodeLost(pod, now),
        pod.getMetadata().getLabels().get(Labels.HA_CLUSTER),
        main(pod)
            .map(ContainerStatus::getState)
            .map(ContainerState::getRunning)
            .map(ContainerStateRunning::getStartedAt)
            .map(Instant::parse)
            .orElse(null),
        NodeState.IN_SERVICE,
        EvictionRequest.of(pod).orElse(null),
        lastExit(pod),
        false,
        pod.getMetadata().getAnnotations().containsKey(Labels.DEFER_COMPACTIONS));
  }

  private static @Nullable ProcessExit lastExit(Pod pod) {
    return main(pod).stream()
        .flatMap(status -> Stream.of(status.getState(), status.getLastState()))
        .filter(Objects::nonNull)
        .map(ContainerState::getTerminated)
        .filter(end -> end != null && end.getFinishedAt() != null)
        .findFirst()
        .map(
            end ->
                new ProcessExit(
                    end.getExitCode(),
                    "OOMKilled".equals(end.getReason()),
                    Instant.parse(end.getFinishedAt())))
        .orElse(null);
  }

  public static PodView.Role role(Pod pod) {
    return switch (pod.getMetadata().getLabels().getOrDefault(Labels.COMPONENT, "")) {
      case Labels.JOB_MANAGER -> PodView.Role.JOB_MANAGER;
      case Labels.SUBMITTER, Labels.SWEEPER -> PodView.Role.SUBMITTER;
      default -> PodView.Role.TASK_MANAGER;
    };
  }

  public static @Nullable String address(Pod pod) {
    return pod.getStatus().getPodIP();
  }

  public static Endpoint rest(Pod pod, String token) {
    return new Endpoint(
        pod.getStatus().getPodIP(),
        restPort(pod),
        pod.getMetadata().getLabels().containsKey(Labels.REST_TLS),
        token);
  }

  public static boolean ready(Pod pod) {
    return PodConditions.holds(pod, "Ready");
  }

  private static int restPort(Pod pod) {
    return pod.getSpec().getContainers().stream()
        .filter(container -> container.getName().equals(MAIN_CONTAINER))
        .flatMap(container -> container.getPorts().stream())
        .filter(port -> "rest".equals(port.getName()))
        .findFirst()
        .map(port -> port.getContainerPort())
        .orElse(8081);
  }

  public static Optional<ContainerStatus> main(Pod pod) {
    return pod.getStatus().getContainerStatuses().stream()
        .filter(status -> status.getName().equals(MAIN_CONTAINER))
        .findFirst();
  }

  public static @Nullable String process(Pod pod) {
    return main(pod)
        .filter(status -> status.getState() != null && status.getState().getRunning() != null)
        .map(status -> pod.getMetadata().getUid() + "/" + status.getRestartCount())
        .orElse(null);
  }

  public static @Nullable Instant deletionDue(Pod pod) {
    String due = pod.getMetadata().getDeletionTimestamp();
    return due == null ? null : Instant.parse(due);
  }

  public static boolean nodeLost(Pod pod, Instant now) {
    return PodConditions.showLostNode(pod) || overdue(pod, now);
  }

  /** A pod that has ended for certain, and that only someone's finalizer keeps in the API. */
  public static boolean keptOnlyByFinalizer(Pod pod, Instant now) {
    return overdue(pod, now)
        && !pod.getMetadata().getFinalizers().isEmpty()
        && (ended(pod) || Objects.equals(pod.getMetadata().getDeletionGracePeriodSeconds(), 0L));
  }

  public static boolean ended(Pod pod) {
    String phase = pod.getStatus().getPhase();
    return "Succeeded".equals(phase) || "Failed".equals(phase);
  }

  static Stream<ContainerStatus> containers(Pod pod) {
    return Stream.concat(
        pod.getStatus().getInitContainerStatuses().stream(),
        pod.getStatus().getContainerStatuses().stream());
  }

  private static boolean overdue(Pod pod, Instant now) {
    Instant due = deletionDue(pod);
    return due != null && now.isAfter(due.plus(CONFIRMATION));
  }
}
