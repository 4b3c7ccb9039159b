package dev.baton.operator.observe.capacity;

import dev.baton.api.status.Cluster;
import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.PodView.Role;
import dev.baton.operator.observe.workload.OwnObjects;
import dev.baton.operator.observe.workload.Pods;
import dev.baton.operator.render.ClusterManifests;
import dev.baton.operator.render.Labels;
import dev.baton.operator.render.NamespaceView;
import dev.baton.operator.render.Placement;
import dev.baton.operator.render.SubmitterManifests;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says whether a new cluster would fit if the old one were gone. A wrong yes stops a job for
 * nothing, so in doubt the answer is no.
 */
public final class CapacityCheck {
  private static final Pattern LACK_OF_ROOM =
      Pattern.compile(
          "Insufficient |Too many pods|anti-affinity|free ports|ReadWriteOncePod|Multi-Attach");

  /** A quota on other objects, such as Services, is not relieved when pods end. */
  private static final Pattern POD_OVER_QUOTA =
      Pattern.compile("pods \"[^\"]*\" is forbidden: exceeded quota");

  private CapacityCheck() {}

  /** A number of pods with the same spec. */
  public record Group(int count, PodSpec pod) {
    public static Group of(StatefulSet set) {
      return new Group(set.getSpec().getReplicas(), set.getSpec().getTemplate().getSpec());
    }
  }

  /**
   * What a cluster asks of Kubernetes, as Baton renders it.
   *
   * @param submitter has no pod for a session, or a cluster whose job runs already
   */
  public record Footprint(int cluster, Group jobManager, Group taskManagers, Group submitter) {
    public static Footprint of(Placement placement, Cluster cluster, boolean withSubmitter) {
      ClusterManifests manifests = new ClusterManifests(placement);
      return new Footprint(
          cluster.number(),
          Group.of(manifests.jobManager(true)),
          Group.of(manifests.taskManager(true, cluster.taskManagers(), cluster.spares())),
          withSubmitter
              ? new Group(
                  1,
                  new SubmitterManifests(placement, cluster.number(), "")
                      .job(NamespaceView.UNKNOWN)
                      .getSpec()
                      .getTemplate()
                      .getSpec())
              : new Group(0, new PodSpec()));
    }
  }

  /**
   * Whether the new pods that have this problem would fit once the old cluster's pods have ended.
   *
   * @param ownPods the pods of both clusters, which the quotas count as used until they end
   */
  public static boolean freedByOldPods(
      PodProblem problem,
      Footprint old,
      Footprint next,
      List<Pod> ownPods,
      Supplier<List<ResourceQuota>> quotas) {
    if (!placement(old.jobManager()).equals(placement(next.jobManager()))
        || !placement(old.taskManagers()).equals(placement(next.taskManagers()))) {
      return false;
    }
    if (problem.kind() == PodProblem.Kind.REFUSED
        && POD_OVER_QUOTA.matcher(problem.message()).find()) {
      List<Pod> counted = ownPods.stream().filter(pod -> !Pods.ended(pod)).toList();
      try {
        return quotas.get().stream().allMatch(quota -> fits(quota, old, next, counted));
      } catch (KubernetesClientException unreadable) {
        return false;
      }
    }
    // Without reading nodes, only pods that are no larger are sure to fit where the old ones were.
    return problem.kind() == PodProblem.Kind.UNSCHEDULABLE
        && LACK_OF_ROOM.matcher(problem.message()).find()
        && noLarger(next.jobManager(), old.jobManager())
        && noLarger(next.taskManagers(), old.taskManagers());
  }

  private static List<@Nullable Object> placement(Group group) {
    PodSpec pod = group.pod();
    List<String> claims =
        pod.getVolumes().stream()
            .filter(volume -> volume.getPersistentVolumeClaim() != null)
            .map(volume -> volume.getPersistentVolumeClaim().getClaimName())
            .sorted()
            .toList();
    return Arrays.asList(
        pod.getNodeSelector(),
        pod.getNodeName(),
        pod.getAffinity(),
        pod.getTolerations(),
        pod.getTopologySpreadConstraints(),
        pod.getSchedulerName(),
        pod.getRuntimeClassName(),
        claims);
  }

  private static boolean noLarger(Group next, Group old) {
    Map<String, BigDecimal> had = usage(old.pod());
    return next.count() <= old.count()
        && usage(next.pod()).entrySet().stream()
            .filter(need -> need.getKey().startsWith("requests."))
            .allMatch(
                need ->
                    need.getValue().compareTo(had.getOrDefault(need.getKey(), BigDecimal.ZERO))
                        <= 0);
  }

  private static boolean fits(
      ResourceQuota quota, Footprint old, Footprint next, List<Pod> ownPods) {
    if (quota.getStatus() == null) {
      return false;
    }
    return quota.getStatus().getHard().entrySet().stream()
        .allMatch(
            hard -> {
              String name =
                  hard.getKey()
                      .replaceFirst("^(cpu|memory|ephemeral-storage)$", "requests.$1")
                      .replace("count/pods", "pods");
              BigDecimal needed = needed(name, old, next, ownPods);
              BigDecimal freed =
                  ownPods.stream()
                      .map(pod -> amount(pod.getSpec(), name, 1))
                      .reduce(BigDecimal.ZERO, BigDecimal::add);
              BigDecimal used =
                  quota
                      .getStatus()
                      .getUsed()
                      .getOrDefault(hard.getKey(), new Quantity("0"))
                      .getNumericalAmount();
              return needed.signum() == 0
                  || used.subtract(freed)
                          .max(BigDecimal.ZERO)
                          .add(needed)
                          .compareTo(hard.getValue().getNumericalAmount())
                      <= 0;
            });
  }

  /**
   * What the new pods will use. Admission adds to a pod what no template shows, such as a mesh's
   * sidecar, so each is taken to get as much as the old pods of its role have got.
   */
  private static BigDecimal needed(String name, Footprint old, Footprint next, List<Pod> ownPods) {
    BigDecimal ofJobManager = added(name, old.jobManager(), pods(ownPods, old, Role.JOB_MANAGER));
    BigDecimal ofTaskManager =
        added(name, old.taskManagers(), pods(ownPods, old, Role.TASK_MANAGER));
    BigDecimal ofSubmitter =
        ofJobManager.max(added(name, next.submitter(), pods(ownPods, next, Role.SUBMITTER)));
    return total(name, next.jobManager(), ofJobManager)
        .add(total(name, next.taskManagers(), ofTaskManager))
        .add(total(name, next.submitter(), ofSubmitter));
  }

  private static Stream<Pod> pods(List<Pod> all, Footprint of, Role role) {
    return all.stream()
        .filter(
            pod ->
                OwnObjects.number(pod, Labels.CLUSTER) == of.cluster() && Pods.role(pod) == role);
  }

  private static BigDecimal added(String name, Group rendered, Stream<Pod> admitted) {
    return admitted
        .map(pod -> amount(pod.getSpec(), name, 1).subtract(amount(rendered.pod(), name, 1)))
        .reduce(BigDecimal.ZERO, BigDecimal::max);
  }

  private static BigDecimal total(String name, Group group, BigDecimal addedToEach) {
    return amount(group.pod(), name, 1)
        .add(addedToEach)
        .multiply(BigDecimal.valueOf(group.count()));
  }

  private static BigDecimal amount(PodSpec pod, String name, int count) {
    return usage(pod).getOrDefault(name, BigDecimal.ZERO).multiply(BigDecimal.valueOf(count));
  }

  /** A pod's demands under the names that quotas use. */
  private static Map<String, BigDecimal> usage(PodSpec pod) {
    Map<String, BigDecimal> total = new HashMap<>(Map.of("pods", BigDecimal.ONE));
    Map<Boolean, List<Container>> init =
        pod.getInitContainers().stream()
            .collect(
                Collectors.partitioningBy(
                    container -> "Always".equals(container.getRestartPolicy())));
    Stream.concat(pod.getContainers().stream(), init.getOrDefault(true, List.of()).stream())
        .forEach(
            container ->
                usage(container)
                    .forEach((name, amount) -> total.merge(name, amount, BigDecimal::add)));
    init.getOrDefault(false, List.of())
        .forEach(
            container ->
                usage(container)
                    .forEach((name, amount) -> total.merge(name, amount, BigDecimal::max)));
    return total;
  }

  private static Map<String, BigDecimal> usage(Container container) {
    Map<String, BigDecimal> usage = new HashMap<>();
    if (container.getResources() != null) {
      container
          .getResources()
          .getLimits()
          .forEach(
              (name, limit) -> {
                usage.put("limits." + name, limit.getNumericalAmount());
                usage.put("requests." + name, limit.getNumericalAmount());
              });
      container
          .getResources()
          .getRequests()
          .forEach((name, request) -> usage.put("requests." + name, request.getNumericalAmount()));
    }
    return usage;
  }
}
