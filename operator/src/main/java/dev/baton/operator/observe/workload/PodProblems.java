package dev.baton.operator.observe.workload;

import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.PodProblem.Kind;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Finds out why a cluster's pods do not start. */
public final class PodProblems {
  /**
   * Some causes show only in events. This is the wait before their first read, and between two
   * reads.
   */
  private static final Duration EVENTS = Duration.ofSeconds(4);

  private static final Set<String> IMAGE =
      Set.of(
          "ErrImagePull",
          "ImagePullBackOff",
          "InvalidImageName",
          "ErrImageNeverPull",
          "ImageInspectError");
  private static final Set<String> STARTING = Set.of("ContainerCreating", "PodInitializing");
  private static final Map<String, Kind> EVENT_KINDS =
      Map.of(
          "FailedCreate",
          Kind.REFUSED,
          "FailedAttachVolume",
          Kind.UNSCHEDULABLE,
          "FailedMount",
          Kind.NOT_STARTING,
          "FailedCreatePodSandBox",
          Kind.NOT_STARTING);

  private final Function<HasMetadata, List<Event>> warnings;
  private final Map<String, Reading> readings = new HashMap<>();
  private final Set<String> consulted = new HashSet<>();

  private record Reading(Instant at, Optional<PodProblem> problem) {}

  public PodProblems(Function<HasMetadata, List<Event>> warnings) {
    this.warnings = warnings;
  }

  /** The most specific problem of a cluster that should have all its pods. */
  public Optional<PodProblem> of(
      OwnObjects objects, int cluster, Redaction redaction, Instant now) {
    List<Pod> pods = objects.pods(cluster);
    List<PodProblem> problems = new ArrayList<>();
    for (Pod pod : pods) {
      if (Pods.deletionDue(pod) == null) {
        inStatus(pod, redaction, now)
            .or(() -> creating(pod) ? inEvents(pod, now) : Optional.empty())
            .ifPresent(problems::add);
      }
    }
    for (StatefulSet set : objects.ofCluster(objects.statefulSets(), cluster)) {
      if (pods.stream().filter(pod -> ownedBy(pod, set)).count() < set.getSpec().getReplicas()) {
        inEvents(set, now).ifPresent(problems::add);
      }
    }
    for (Job job : objects.ofCluster(objects.jobs(), cluster)) {
      if (pods.stream().noneMatch(pod -> ownedBy(pod, job))) {
        inEvents(job, now).ifPresent(problems::add);
      }
    }
    return problems.stream().min(Comparator.comparing(PodProblem::kind));
  }

  /**
   * Ends a pass. Returns whether an event may yet explain something, which no watch would report.
   */
  public boolean awaitsEvents() {
    readings.keySet().retainAll(consulted);
    consulted.clear();
    return !readings.isEmpty();
  }

  /** How a submitter's pod has ended, if it has. */
  public static Optional<String> ending(Pod pod, Redaction redaction) {
    Optional<ContainerStatus> ended =
        Pods.containers(pod)
            .filter(
                status -> status.getState() != null && status.getState().getTerminated() != null)
            .filter(
                status ->
                    status.getName().equals(Pods.MAIN_CONTAINER)
                        || ("Failed".equals(pod.getStatus().getPhase())
                            && status.getState().getTerminated().getExitCode() != 0))
            .min(Comparator.comparing(status -> !status.getName().equals(Pods.MAIN_CONTAINER)));
    if (ended.isPresent()) {
      return Optional.of(exit(pod, ended.get(), ended.get().getState().getTerminated(), redaction));
    }
    if ("Failed".equals(pod.getStatus().getPhase())) {
      return Optional.of(
          "pod " + pod.getMetadata().getName() + " failed: " + pod.getStatus().getMessage());
    }
    return Pods.deletionDue(pod) == null
        ? Optional.empty()
        : Optional.of("pod " + pod.getMetadata().getName() + " was deleted");
  }

  private static Optional<PodProblem> inStatus(Pod pod, Redaction redaction, Instant now) {
    String name = pod.getMetadata().getName();
    Optional<PodCondition> unschedulable =
        Pods.condition(pod, "PodScheduled")
            .filter(condition -> "Unschedulable".equals(condition.getReason()));
    if (unschedulable.isPresent()) {
      return problem(
          Kind.UNSCHEDULABLE,
          "Pod " + name + " cannot be scheduled: " + unschedulable.get().getMessage());
    }
    return Pods.containers(pod)
        .flatMap(status -> inContainer(pod, status, redaction, now).stream())
        .min(Comparator.comparing(PodProblem::kind));
  }

  private static Optional<PodProblem> inContainer(
      Pod pod, ContainerStatus status, Redaction redaction, Instant now) {
    ContainerStateWaiting waiting =
        status.getState() == null ? null : status.getState().getWaiting();
    String name = pod.getMetadata().getName();
    if (waiting != null && IMAGE.contains(String.valueOf(waiting.getReason()))) {
      return problem(
          Kind.IMAGE,
          "Pod "
              + name
              + " cannot pull the image "
              + status.getImage()
              + " ("
              + waiting.getReason()
              + "): "
              + waiting.getMessage());
    }
    boolean sidecar = !status.getName().equals(Pods.MAIN_CONTAINER) && Pods.process(pod) != null;
    Kind kind = sidecar ? Kind.SIDECAR : Kind.NOT_STARTING;
    if (status.getRestartCount() > 0
        && status.getLastState() != null
        && status.getLastState().getTerminated() != null) {
      // A crash loop runs now and then, and must not count as solved each time that it does.
      ContainerStateTerminated last = status.getLastState().getTerminated();
      boolean looping =
          waiting != null
              || (status.getRestartCount() > 1
                  && last.getFinishedAt() != null
                  && Instant.parse(last.getFinishedAt()).plusSeconds(90).isAfter(now));
      return looping ? problem(kind, exit(pod, status, last, redaction)) : Optional.empty();
    }
    if (waiting != null && waiting.getReason() != null && !STARTING.contains(waiting.getReason())) {
      return problem(
          kind,
          "Container "
              + status.getName()
              + " of pod "
              + name
              + " cannot start ("
              + waiting.getReason()
              + "): "
              + waiting.getMessage());
    }
    return Optional.empty();
  }

  private static String exit(
      Pod pod, ContainerStatus status, ContainerStateTerminated end, Redaction redaction) {
    String words = end.getMessage() == null ? "" : ": " + redaction.lastOutput(end.getMessage());
    return "Container "
        + status.getName()
        + " of pod "
        + pod.getMetadata().getName()
        + " exited with code "
        + end.getExitCode()
        + " ("
        + end.getReason()
        + ")"
        + words;
  }

  private static boolean creating(Pod pod) {
    return pod.getSpec().getNodeName() != null
        && Pods.containers(pod)
            .allMatch(
                status -> status.getState() == null || status.getState().getWaiting() != null);
  }

  private Optional<PodProblem> inEvents(HasMetadata object, Instant now) {
    String uid = object.getMetadata().getUid();
    consulted.add(uid);
    // A young pod's warnings, such as a mount that lost a race with its ConfigMap, soon pass.
    Instant first = object instanceof Pod ? now.plus(EVENTS.multipliedBy(4)) : now;
    Reading reading = readings.computeIfAbsent(uid, key -> new Reading(first, Optional.empty()));
    if (now.isBefore(reading.at().plus(EVENTS))) {
      return reading.problem();
    }
    List<Event> events;
    try {
      events = warnings.apply(object);
    } catch (KubernetesClientException e) {
      // Events only explain. A recovery or a deletion must not wait for them.
      readings.put(uid, new Reading(now, reading.problem()));
      return reading.problem();
    }
    Optional<PodProblem> problem =
        events.stream()
            .filter(event -> EVENT_KINDS.containsKey(String.valueOf(event.getReason())))
            .max(Comparator.comparing(event -> String.valueOf(event.getLastTimestamp())))
            .flatMap(
                event ->
                    problem(
                        Objects.requireNonNull(EVENT_KINDS.get(event.getReason())),
                        object.getKind()
                            + " "
                            + object.getMetadata().getName()
                            + ": "
                            + event.getMessage()));
    readings.put(uid, new Reading(now, problem));
    return problem;
  }

  private static boolean ownedBy(Pod pod, HasMetadata owner) {
    return pod.hasOwnerReferenceFor(owner.getMetadata().getUid());
  }

  private static Optional<PodProblem> problem(Kind kind, String message) {
    return Optional.of(new PodProblem(kind, message, false));
  }
}
