package dev.baton.operator.dependent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.FlinkDeployment;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the dependent resources change in a stored object. */
class UpdatesTest {
  private static final KubernetesSerialization YAML = new KubernetesSerialization();

  private final StatefulSetDependent sets = new StatefulSetDependent();

  @Test
  void aNewerRenderingLeavesAStatefulSetAlone() {
    assertThat(sets.matches(created(set(1, "old")), set(1, "new"))).isTrue();
  }

  @Test
  void scalingTakesOneWriteAndKeepsTheTemplate() {
    StatefulSet scaled = updated(created(set(1, "old")), set(0, "new"));

    assertThat(scaled.getSpec()).isEqualTo(set(0, "old").getSpec());
  }

  @Test
  void anEditOfAStatefulSetIsUndoneInOneWrite() {
    StatefulSet edited = created(set(1, "ours"));
    edited.setSpec(set(1, "theirs").getSpec());
    edited.getMetadata().setGeneration(2L);

    assertThat(updated(edited, set(1, "ours")).getSpec()).isEqualTo(set(1, "ours").getSpec());
  }

  @Test
  void aServiceKeepsWhatTheServerAndOthersAddedButNotAnotherSelector() {
    ServiceDependent services = new ServiceDependent();
    Service desired =
        YAML.unmarshal(
            "metadata: {labels: {a: b}}\nspec: {selector: {c: d}, ports: [{name: rest, port: 8081}]}",
            Service.class);
    Service actual =
        YAML.unmarshal(
            """
        metadata: {labels: {a: b, team: shop}}
        spec: {clusterIP: 192.0.2.1, selector: {c: d}, ports: [{name: rest, port: 8081, targetPort: 8081, protocol: TCP}]}
        """,
            Service.class);
    assertThat(services.matches(actual, desired)).isTrue();

    actual.getSpec().setSelector(Map.of("c", "other"));
    assertThat(services.matches(actual, desired)).isFalse();

    Service repaired = services.updated(actual, desired);
    assertThat(services.matches(repaired, desired)).isTrue();
    assertThat(repaired.getSpec().getClusterIP()).isEqualTo("192.0.2.1");
  }

  @Test
  void anAddedKeyIsRemovedFromAConfigMapOrTheMapIsReplaced() {
    ConfigMapDependent<FlinkDeployment> maps = new ConfigMapDependent<>();
    ConfigMap desired = YAML.unmarshal("metadata: {name: map}\ndata: {a: b}", ConfigMap.class);
    ConfigMap actual = YAML.unmarshal("metadata: {name: map}\ndata: {a: b, c: d}", ConfigMap.class);

    assertThat(maps.matches(actual, desired)).isFalse();
    assertThat(maps.updated(YAML.clone(actual), desired).getData()).containsOnlyKeys("a");

    assertThat(ConfigMapDependent.mustBeReplaced(actual, desired)).isFalse();

    actual.setImmutable(true);
    assertThat(ConfigMapDependent.mustBeReplaced(actual, desired)).isTrue();
    assertThat(ConfigMapDependent.mustBeReplaced(actual, actual)).isFalse();
  }

  private StatefulSet created(StatefulSet desired) {
    sets.prepareForCreation(desired);
    desired.getMetadata().setGeneration(1L);
    return desired;
  }

  /**
   * Makes the one write that is due. The API server counts a change of the spec as a generation.
   */
  private StatefulSet updated(StatefulSet actual, StatefulSet desired) {
    assertThat(sets.matches(actual, desired)).as("matches before the write").isFalse();
    StatefulSet stored = sets.updated(YAML.clone(actual), desired);
    if (!stored.getSpec().equals(actual.getSpec())) {
      stored.getMetadata().setGeneration(actual.getMetadata().getGeneration() + 1);
    }
    assertThat(sets.matches(stored, desired)).as("matches after the write").isTrue();
    return stored;
  }

  private static StatefulSet set(int replicas, String image) {
    return YAML.unmarshal(
        "metadata: {name: set}\nspec: {replicas: %d, template: {spec: {containers: [{image: %s}]}}}"
            .formatted(replicas, image),
        StatefulSet.class);
  }
}
