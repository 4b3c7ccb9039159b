package dev.baton.operator.observe.workload;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import org.junit.jupiter.api.Test;

class OwnObjectsTest {
  @Test
  void aStatefulSetMayMakePodsUntilItsControllerHasSeenTheZero() {
    StatefulSet unseen = Samples.statefulSet(0);
    unseen.getStatus().setObservedGeneration(1L);

    assertThat(Samples.objects(Samples.statefulSet(1)).activeWorkloads()).hasSize(1);
    assertThat(Samples.objects(unseen).activeWorkloads()).hasSize(1);
    assertThat(Samples.objects(Samples.statefulSet(0)).activeWorkloads()).isEmpty();
  }

  @Test
  void aStatefulSetThatAFinalizerHoldsNeitherMakesNorEndsPods() {
    StatefulSet set = Samples.statefulSet(1);
    Pod pod = Samples.pod("{}");
    assertThat(Samples.objects(set, pod).abandoned(pod)).isFalse();

    set.getMetadata().setDeletionTimestamp("2026-01-01T00:00:00Z");

    assertThat(Samples.objects(set, pod).activeWorkloads()).isEmpty();
    assertThat(Samples.objects(set, pod).abandoned(pod)).isTrue();
  }
}
