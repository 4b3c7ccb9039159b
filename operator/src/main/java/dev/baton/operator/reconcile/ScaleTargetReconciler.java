package dev.baton.operator.reconcile;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.FlinkSessionJob;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.TaskManagers;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.autoscaling.v2.CrossVersionObjectReference;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import java.time.Duration;
import java.util.Map;

/**
 * Lets a HorizontalPodAutoscaler start on a resource whose manifest does not have the field that it
 * scales. Kubernetes serves the scale subresource only once that field has a value, so this gives
 * it the size that the job has.
 */
@ControllerConfiguration(name = "baton-scale-targets", generationAwareEventProcessing = false)
@GradualRetry(maxAttempts = -1, initialInterval = 500, intervalMultiplier = 2, maxInterval = 60_000)
public final class ScaleTargetReconciler implements Reconciler<HorizontalPodAutoscaler> {
  private static final String API_VERSION = HasMetadata.getApiVersion(FlinkDeployment.class);

  /** By kind, the field below spec that the scale subresource sets. */
  private static final Map<String, Field> SCALED =
      Map.of(
          HasMetadata.getKind(FlinkDeployment.class), new Field("taskManager", "replicas"),
          HasMetadata.getKind(FlinkSessionJob.class), new Field("job", "parallelism"));

  /** No event tells a HorizontalPodAutoscaler that its target has come or started. */
  private static final Duration RECHECK_INTERVAL = Duration.ofSeconds(15);

  private record Field(String parent, String name) {}

  @Override
  public UpdateControl<HorizontalPodAutoscaler> reconcile(
      HorizontalPodAutoscaler hpa, Context<HorizontalPodAutoscaler> context) {
    CrossVersionObjectReference target = hpa.getSpec().getScaleTargetRef();
    Field field = SCALED.get(target.getKind());
    if (field == null || !API_VERSION.equals(target.getApiVersion()) || !cannotReadScale(hpa)) {
      return UpdateControl.noUpdate();
    }
    fillIn(context.getClient(), hpa.getMetadata().getNamespace(), target, field);
    return UpdateControl.<HorizontalPodAutoscaler>noUpdate().rescheduleAfter(RECHECK_INTERVAL);
  }

  private static boolean cannotReadScale(HorizontalPodAutoscaler hpa) {
    return hpa.getStatus() != null
        && hpa.getStatus().getConditions().stream()
            .anyMatch(condition -> "FailedGetScale".equals(condition.getReason()));
  }

  private static void fillIn(
      KubernetesClient client, String namespace, CrossVersionObjectReference target, Field field) {
    var request =
        client
            .genericKubernetesResources(API_VERSION, target.getKind())
            .inNamespace(namespace)
            .withName(target.getName());
    GenericKubernetesResource resource = request.get();
    if (resource == null
        || resource.get("status") == null
        || resource.get("spec", field.parent(), field.name()) != null) {
      return;
    }
    var json = client.getKubernetesSerialization();
    FlinkDeploymentStatus status =
        json.convertValue(resource.get("status"), FlinkDeploymentStatus.class);
    TaskManagers present = status.taskManager();
    // A job under Baton's own autoscaler is not to have two.
    if (!status.ready()
        || status.autoscaling() != null
        || present == null
        || present.replicas() == 0) {
      return;
    }
    request.patch(
        PatchContext.of(PatchType.JSON_MERGE),
        json.asJson(
            Map.of(
                "metadata",
                Map.of("resourceVersion", resource.getMetadata().getResourceVersion()),
                "spec",
                Map.of(field.parent(), Map.of(field.name(), present.replicas())))));
  }
}
