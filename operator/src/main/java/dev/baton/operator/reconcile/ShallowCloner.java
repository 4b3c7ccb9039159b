package dev.baton.operator.reconcile;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.FlinkSessionJob;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.javaoperatorsdk.operator.api.config.Cloner;

/**
 * The SDK copies a resource for every pass, by way of JSON. Spec and status are immutable, so only
 * the metadata needs that.
 */
public record ShallowCloner(KubernetesSerialization json) implements Cloner {
  @Override
  @SuppressWarnings("unchecked") // Each copy has the class of its original.
  public <R extends HasMetadata> R clone(R original) {
    if (original instanceof FlinkDeployment deployment) {
      return (R) fill(new FlinkDeployment(), deployment);
    }
    return original instanceof FlinkSessionJob job
        ? (R) fill(new FlinkSessionJob(), job)
        : json.clone(original);
  }

  private static <S, T> HasMetadata fill(CustomResource<S, T> copy, CustomResource<S, T> original) {
    copy.setMetadata(original.getMetadata().edit().build());
    copy.setSpec(original.getSpec());
    copy.setStatus(original.getStatus());
    return copy;
  }
}
