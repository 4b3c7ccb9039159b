package dev.baton.operator.observe.capacity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.PodProblem.Kind;
import dev.baton.operator.render.Labels;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** A wrong yes stops a job for nothing, so most of these are about saying no. */
class CapacityCheckTest {
  private static final KubernetesSerialization YAML = new KubernetesSerialization();
  private static final PodProblem OVER_QUOTA =
      new PodProblem(
          Kind.REFUSED,
          "Error creating: pods \"job-2-tm-0\" is forbidden: exceeded quota: team, requested: requests.memory=2Gi",
          false);
  private static final PodProblem CROWDED =
      new PodProblem(Kind.UNSCHEDULABLE, "0/1 nodes are available: 1 Insufficient memory.", false);

  private static final CapacityCheck.Footprint OLD = cluster(1, pod("2Gi"));
  private static final List<Pod> OLD_PODS = List.of(made("1Gi", "Running"), made("2Gi", "Running"));

  @Test
  void aQuotaMustHoldTheNewClusterAndItsSubmitterOnceTheOldPodsAreGone() {
    assertThat(underQuota(OVER_QUOTA, OLD, OLD_PODS, "4Gi", "3Gi")).isTrue();
    assertThat(underQuota(OVER_QUOTA, OLD, OLD_PODS, "3584Mi", "3Gi")).isFalse();
  }

  @Test
  void theSubmitterCountsWithItsOwnSize() {
    CapacityCheck.Footprint next = cluster(1, pod("2Gi"), pod("3Gi"));

    assertThat(underQuota(OVER_QUOTA, next, OLD_PODS, "5Gi", "3Gi")).isFalse();
    assertThat(underQuota(OVER_QUOTA, next, OLD_PODS, "6Gi", "3Gi")).isTrue();
  }

  @Test
  void theNewPodsGetTheSidecarsThatWereInjectedIntoTheOldOnes() {
    List<Pod> injected =
        List.of(ofRole(Labels.JOB_MANAGER, "1280Mi"), ofRole(Labels.TASK_MANAGER, "2304Mi"));

    // Three pods get 256 MiB each.
    assertThat(underQuota(OVER_QUOTA, OLD, injected, "4863Mi", "3584Mi")).isFalse();
    assertThat(underQuota(OVER_QUOTA, OLD, injected, "4864Mi", "3584Mi")).isTrue();
  }

  private static Pod ofRole(String component, String memory) {
    Pod pod = made(memory, "Running");
    pod.getMetadata().setLabels(Map.of(Labels.CLUSTER, "1", Labels.COMPONENT, component));
    return pod;
  }

  @Test
  void whatOthersUseOfAQuotaIsNotFreed() {
    assertThat(underQuota(OVER_QUOTA, OLD, OLD_PODS, "4Gi", "4Gi")).isFalse();
  }

  @Test
  void aPodThatHasEndedFreesNothing() {
    List<Pod> pods = List.of(made("1Gi", "Running"), made("2Gi", "Running"), made("1Gi", "Failed"));

    assertThat(underQuota(OVER_QUOTA, OLD, pods, "4Gi", "4Gi")).isFalse();
  }

  @Test
  void aTypoInASizeNeverFits() {
    CapacityCheck.Footprint huge = cluster(1, pod("400Gi"));

    assertThat(underQuota(OVER_QUOTA, huge, OLD_PODS, "4Gi", "3Gi")).isFalse();
    assertThat(onNodes(CROWDED, huge)).isFalse();
  }

  @Test
  void aQuotaOnOtherObjectsIsNotThePodsFault() {
    PodProblem services =
        new PodProblem(
            Kind.REFUSED, "services \"job-2\" is forbidden: exceeded quota: team", false);

    assertThat(underQuota(services, OLD, OLD_PODS, "4Gi", "3Gi")).isFalse();
  }

  @Test
  void quotasThatCannotBeReadMeanNo() {
    Supplier<List<ResourceQuota>> forbidden =
        () -> {
          throw new KubernetesClientException("forbidden");
        };

    assertThat(CapacityCheck.freedByOldPods(OVER_QUOTA, OLD, OLD, OLD_PODS, forbidden)).isFalse();
  }

  @Test
  void onFullNodesOnlyAClusterThatIsNoLargerIsSureToFit() {
    assertThat(onNodes(CROWDED, OLD)).isTrue();
    assertThat(onNodes(CROWDED, cluster(1, pod("1Gi")))).isTrue();
    assertThat(onNodes(CROWDED, cluster(2, pod("2Gi")))).isFalse();
  }

  @Test
  void aClusterThatIsPlacedElsewhereGainsNothing() {
    PodSpec elsewhere = pod("2Gi");
    elsewhere.setNodeSelector(Map.of("pool", "other"));

    assertThat(onNodes(CROWDED, cluster(1, elsewhere))).isFalse();
  }

  @Test
  void aTaintIsNotThePodsFault() {
    PodProblem tainted =
        new PodProblem(
            Kind.UNSCHEDULABLE, "0/1 nodes are available: 1 node(s) had untolerated taint.", false);

    assertThat(onNodes(tainted, OLD)).isFalse();
  }

  private static boolean onNodes(PodProblem problem, CapacityCheck.Footprint next) {
    return CapacityCheck.freedByOldPods(problem, OLD, next, OLD_PODS, List::of);
  }

  private static boolean underQuota(
      PodProblem problem, CapacityCheck.Footprint next, List<Pod> pods, String hard, String used) {
    ResourceQuota quota =
        YAML.unmarshal(
            "status: {hard: {memory: %s}, used: {memory: %s}}".formatted(hard, used),
            ResourceQuota.class);
    return CapacityCheck.freedByOldPods(problem, OLD, next, pods, () -> List.of(quota));
  }

  private static CapacityCheck.Footprint cluster(int taskManagers, PodSpec taskManager) {
    return cluster(taskManagers, taskManager, pod("1Gi"));
  }

  private static CapacityCheck.Footprint cluster(
      int taskManagers, PodSpec taskManager, PodSpec submitter) {
    return new CapacityCheck.Footprint(
        1,
        new CapacityCheck.Group(1, pod("1Gi")),
        new CapacityCheck.Group(taskManagers, taskManager),
        new CapacityCheck.Group(1, submitter));
  }

  private static PodSpec pod(String memory) {
    return YAML.unmarshal(
        "containers: [{resources: {requests: {memory: %s}}}]".formatted(memory), PodSpec.class);
  }

  private static Pod made(String memory, String phase) {
    return new PodBuilder()
        .withNewMetadata()
        .endMetadata()
        .withSpec(pod(memory))
        .withNewStatus()
        .withPhase(phase)
        .endStatus()
        .build();
  }
}
