package dev.baton.operator.dependent;

import dev.baton.api.FlinkDeployment;
import dev.baton.operator.render.UnversionedManifests;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import java.util.List;

/**
 * A PodDisruptionBudget for each cluster that is up, if the spec asks for one. While the spec is
 * invalid, the stored ones stay as they are.
 *
 * <p>A pod that is not ready may always be evicted.
 */
final class DisruptionBudgetDependent extends OwnedDependent<PodDisruptionBudget, FlinkDeployment> {
  DisruptionBudgetDependent() {
    super(PodDisruptionBudget.class);
  }

  @Override
  List<PodDisruptionBudget> desiredObjects(Inputs inputs) {
    if (inputs.awaitsMigration()) {
      return List.of();
    }
    UnversionedManifests manifests = inputs.unversionedManifests().orElse(null);
    if (manifests == null) {
      return inputs.own(PodDisruptionBudget.class);
    }
    return inputs.clustersThatAreUp().stream()
        .flatMap(
            cluster -> manifests.disruptionBudget(cluster.number(), cluster.revision()).stream())
        .toList();
  }

  @Override
  boolean matches(PodDisruptionBudget stored, PodDisruptionBudget desired) {
    return hasLabels(stored, desired) && stored.getSpec().equals(desired.getSpec());
  }

  @Override
  void change(PodDisruptionBudget stored, PodDisruptionBudget desired) {
    stored.setSpec(desired.getSpec());
  }

  @Override
  public boolean isEssential() {
    return false;
  }
}
