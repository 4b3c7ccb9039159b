package dev.baton.operator.observe.workload;

import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.PodProblem.Kind;
import dev.baton.operator.observation.PodProblem.Outlook;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Reads the causes that only events show. No watch reports them, so they are polled. */
final class EventProblems {
  /** The wait before the first read, and between two reads. */
  private static final Duration INTERVAL = Duration.ofSeconds(4);

  private static final Map<String, Kind> FAILURES =
      Map.of(
          "FailedCreate", Kind.REFUSED,
          "FailedAttachVolume", Kind.UNSCHEDULABLE,
          "FailedMount", Kind.NOT_STARTING,
          "FailedCreatePodSandBox", Kind.NOT_STARTING);

  /** These show that an earlier failure has been overcome. */
  private static final Set<String> PROGRESS =
      Set.of("SuccessfulAttachVolume", "Pulling", "Pulled", "Created");

  /** Of Cluster Autoscaler and of Karpenter. */
  private static final Set<String> NODE_COMING = Set.of("TriggeredScaleUp", "Nominated");

  private static final Set<String> NO_NODE_COMING = Set.of("NotTriggerScaleUp", "FailedScaleUp");

  private final Function<HasMetadata, List<Event>> source;
  private final Map<String, Reading> readings = new HashMap<>();
  private final Set<String> consulted = new HashSet<>();

  private record Reading(Instant at, List<Event> events) {}

  EventProblems(Function<HasMetadata, List<Event>> source) {
    this.source = source;
  }

  /** Why a pod's containers are not created, or why a StatefulSet or a Job lacks a pod. */
  Optional<PodProblem> of(HasMetadata object, Instant now) {
    return newest(object, now, reason -> FAILURES.containsKey(reason) || PROGRESS.contains(reason))
        .filter(event -> FAILURES.containsKey(event.getReason()))
        .map(
            event ->
                new PodProblem(
                    Objects.requireNonNull(FAILURES.get(event.getReason())),
                    object.getKind()
                        + " "
                        + object.getMetadata().getName()
                        + ": "
                        + event.getMessage(),
                    false,
                    Outlook.MAY_PASS,
                    object instanceof StatefulSet ? object.getMetadata().getName() : null));
  }

  /** Whether a node autoscaler has said that it is adding a node for this pod. */
  boolean nodeIsComingFor(Pod pod, Instant now) {
    return newest(
            pod, now, reason -> NODE_COMING.contains(reason) || NO_NODE_COMING.contains(reason))
        .filter(event -> NODE_COMING.contains(event.getReason()))
        .isPresent();
  }

  /** Ends a pass, and returns whether it has asked for any events. */
  boolean endPass() {
    readings.keySet().retainAll(consulted);
    consulted.clear();
    return !readings.isEmpty();
  }

  private Optional<Event> newest(HasMetadata object, Instant now, Predicate<String> reasons) {
    return events(object, now).stream()
        .filter(event -> reasons.test(String.valueOf(event.getReason())))
        // Times are in seconds, and what fails is tried again no sooner than that.
        .max(
            Comparator.comparing(EventProblems::time)
                .thenComparing(event -> PROGRESS.contains(event.getReason())));
  }

  private static String time(Event event) {
    return event.getLastTimestamp() != null
        ? event.getLastTimestamp()
        : event.getEventTime() == null ? "" : event.getEventTime().getTime();
  }

  private List<Event> events(HasMetadata object, Instant now) {
    String uid = object.getMetadata().getUid();
    consulted.add(uid);
    // A young pod's warnings, such as a mount that lost a race with its ConfigMap, soon pass.
    Instant first = object instanceof Pod ? now.plus(INTERVAL.multipliedBy(4)) : now;
    Reading reading = readings.computeIfAbsent(uid, key -> new Reading(first, List.of()));
    if (now.isBefore(reading.at().plus(INTERVAL))) {
      return reading.events();
    }
    List<Event> events;
    try {
      events = source.apply(object);
    } catch (KubernetesClientException e) {
      // Events only explain. A recovery or a deletion must not wait for them.
      events = reading.events();
    }
    readings.put(uid, new Reading(now, events));
    return events;
  }
}
