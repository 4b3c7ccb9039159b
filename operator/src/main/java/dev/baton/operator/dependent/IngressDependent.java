package dev.baton.operator.dependent;

import dev.baton.api.FlinkDeployment;
import dev.baton.operator.render.UnversionedManifests;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The Ingress that the spec asks for. While the spec is invalid, the stored one stays as it is.
 *
 * <p>No job needs it in order to run, so one that the API server refuses holds up no job.
 */
final class IngressDependent extends OwnedDependent<Ingress, FlinkDeployment> {
  IngressDependent() {
    super(Ingress.class);
  }

  @Override
  List<Ingress> desiredObjects(Inputs inputs) {
    if (inputs.awaitsMigration()) {
      return List.of();
    }
    UnversionedManifests manifests = inputs.unversionedManifests().orElse(null);
    if (manifests == null) {
      return inputs.own(Ingress.class);
    }
    // One that an earlier resource of the same name left behind must be deleted first.
    return inputs.cached(Ingress.class).allMatch(inputs::owns)
        ? manifests.ingress().stream().toList()
        : List.of();
  }

  @Override
  boolean matches(Ingress stored, Ingress desired) {
    return hasLabels(stored, desired)
        && UserMetadata.matches(stored, desired)
        && stored.getSpec().getRules().equals(desired.getSpec().getRules())
        && stored.getSpec().getTls().equals(desired.getSpec().getTls())
        && Objects.equals(stored.getSpec().getIngressClassName(), ingressClass(stored, desired));
  }

  @Override
  void change(Ingress stored, Ingress desired) {
    UserMetadata.change(stored, desired);
    stored.setSpec(
        desired.getSpec().edit().withIngressClassName(ingressClass(stored, desired)).build());
  }

  /** Kubernetes gives the default class to an Ingress that names none, and that class is kept. */
  private static @Nullable String ingressClass(Ingress stored, Ingress desired) {
    String asked = desired.getSpec().getIngressClassName();
    return asked != null ? asked : stored.getSpec().getIngressClassName();
  }

  @Override
  public boolean isEssential() {
    return false;
  }

  @Override
  boolean isTakenOverFromApache() {
    return true;
  }
}
