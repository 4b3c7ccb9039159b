package dev.baton.operator.observe.workload;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.operator.render.Labels;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cached objects that carry a resource's name. Those of another UID are a predecessor's, and
 * are never taken for its own.
 */
public record OwnObjects(
    String uid,
    List<Pod> pods,
    List<StatefulSet> statefulSets,
    List<Job> jobs,
    List<ControllerRevision> revisions) {

  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");

  public boolean owns(HasMetadata object) {
    return uid.equals(object.getMetadata().getLabels().get(Labels.OWNER_UID));
  }

  /** Whether its StatefulSet or Job was deleted without it, or is held up by a finalizer. */
  public boolean abandoned(Pod pod) {
    return pod.getMetadata().getOwnerReferences().isEmpty()
        || workloads().filter(HasMetadata::isMarkedForDeletion).anyMatch(pod::hasOwnerReferenceFor);
  }

  /** The StatefulSets and Jobs that could still make a pod. */
  public Stream<HasMetadata> activeWorkloads() {
    return workloads()
        .filter(workload -> !workload.isMarkedForDeletion())
        .filter(workload -> !(workload instanceof StatefulSet set && scaledToZero(set)));
  }

  private Stream<HasMetadata> workloads() {
    return Stream.concat(statefulSets.stream(), jobs.stream());
  }

  /** Until its controller has seen the zero, a StatefulSet may still make a pod. */
  private static boolean scaledToZero(StatefulSet set) {
    return set.getSpec().getReplicas() == 0
        && set.getStatus() != null
        && Objects.equals(
            set.getStatus().getObservedGeneration(), set.getMetadata().getGeneration());
  }

  public List<Pod> pods(int cluster) {
    return ofCluster(pods, cluster);
  }

  public <T extends HasMetadata> List<T> ofCluster(List<T> objects, int cluster) {
    return objects.stream()
        .filter(object -> owns(object) && number(object, Labels.CLUSTER) == cluster)
        .sorted(Comparator.comparing(object -> object.getMetadata().getName()))
        .toList();
  }

  public Optional<Job> submitterJob(Attempt attempt) {
    return jobs.stream()
        .filter(job -> owns(job) && number(job, Labels.ATTEMPT) == attempt.number())
        .findFirst();
  }

  /** The pod that the attempt is bound to or, before that, its oldest. */
  public Optional<Pod> submitterPod(FlinkDeploymentStatus status, Attempt attempt) {
    String bound = boundPod(status, attempt);
    return pods(attempt.cluster()).stream()
        .filter(
            pod ->
                number(pod, Labels.ATTEMPT) == attempt.number()
                    && (bound == null || bound.equals(pod.getMetadata().getUid())))
        .min(Comparator.comparing(pod -> pod.getMetadata().getCreationTimestamp()));
  }

  public static @Nullable String boundPod(FlinkDeploymentStatus status, Attempt attempt) {
    if (status.candidate() != null && status.candidate().attempt().equals(attempt)) {
      return status.candidate().submitterPod();
    }
    if (status.standby() != null && status.standby().attempt().equals(attempt)) {
      return status.standby().submitterPod();
    }
    return status.current() == null ? null : status.current().launch().submitterPod();
  }

  /** 0 if the label is missing or has been tampered with. */
  public static int number(HasMetadata object, String label) {
    String value = object.getMetadata().getLabels().getOrDefault(label, "");
    return NUMBER.matcher(value).matches() ? Integer.parseInt(value) : 0;
  }

  /** Whether the cluster has no pod yet, or one whose process does not run. */
  public boolean starting(int cluster) {
    List<Pod> own = pods(cluster);
    return own.isEmpty()
        || own.stream().anyMatch(pod -> !Pods.ended(pod) && Pods.process(pod) == null);
  }
}
