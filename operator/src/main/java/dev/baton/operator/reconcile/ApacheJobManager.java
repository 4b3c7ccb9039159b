package dev.baton.operator.reconcile;

import dev.baton.api.migration.ApacheJob;
import dev.baton.operator.render.Labels;
import dev.baton.operator.render.Owner;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The Deployment that the Apache operator leaves in place, for up to a day, after it has suspended
 * a job.
 */
final class ApacheJobManager {
  private final KubernetesClient client;
  private final Owner owner;

  ApacheJobManager(KubernetesClient client, Owner owner) {
    this.client = client;
    this.owner = owner;
  }

  /** Whether it, or a pod of it, is still there. A session job's JobManager is its session's. */
  boolean remains() {
    return owner.session() == null
        && (deployment().isPresent()
            || client
                .pods()
                .inNamespace(owner.namespace())
                .withLabels(labels())
                .withLabelIn("type", "flink-native-kubernetes", "flink-standalone-kubernetes")
                .withoutLabel(Labels.OWNER_UID)
                .list()
                .getItems()
                .stream()
                .anyMatch(
                    pod ->
                        !List.of("Succeeded", "Failed")
                            .contains(String.valueOf(pod.getStatus().getPhase()))));
  }

  void delete() {
    deployment()
        .ifPresent(
            deployment -> {
              // The Service and the Ingress would be deleted with the Deployment, and Baton takes
              // them over.
              detach(
                  client
                      .services()
                      .inNamespace(owner.namespace())
                      .withName(owner.restServiceName())
                      .get(),
                  deployment);
              detach(
                  client
                      .network()
                      .v1()
                      .ingresses()
                      .inNamespace(owner.namespace())
                      .withName(owner.name())
                      .get(),
                  deployment);
              client
                  .resource(deployment)
                  .withPropagationPolicy(DeletionPropagation.BACKGROUND)
                  .delete();
            });
  }

  private void detach(@Nullable HasMetadata object, Deployment deployment) {
    if (object != null && object.hasOwnerReferenceFor(deployment)) {
      object
          .getMetadata()
          .setOwnerReferences(
              deployment.getMetadata().getOwnerReferences().stream()
                  .map(reference -> reference.edit().withBlockOwnerDeletion(null).build())
                  .toList());
      client.resource(object).update();
    }
  }

  private Optional<Deployment> deployment() {
    return Optional.ofNullable(
            client.apps().deployments().inNamespace(owner.namespace()).withName(owner.name()).get())
        .filter(
            found ->
                found.getMetadata().getOwnerReferences().stream()
                    .anyMatch(
                        reference -> reference.getApiVersion().equals(ApacheJob.API_VERSION)));
  }

  private Map<String, String> labels() {
    return Map.of("app", owner.name(), "component", "jobmanager");
  }
}
