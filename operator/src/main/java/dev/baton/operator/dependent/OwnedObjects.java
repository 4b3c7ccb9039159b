package dev.baton.operator.dependent;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.FlinkResource;
import dev.baton.api.migration.ApacheJob;
import dev.baton.operator.render.Labels;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.dependent.CRUDKubernetesBulkDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.Matcher;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDKubernetesDependentResource;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.net.HttpURLConnection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * All of a deployment's objects of one kind. What the pass's {@link Plan} does not name is deleted.
 */
final class OwnedObjects<R extends HasMetadata, P extends FlinkResource>
    extends CRUDKubernetesDependentResource<R, P>
    implements CRUDKubernetesBulkDependentResource<R, P> {
  private static final String OURS =
      String.join(",", Labels.SELECTOR, Labels.OWNER_UID, Labels.INSTANCE);

  /** A StatefulSet keeps ControllerRevisions of its own, and gives them its pods' labels. */
  private static final String OUR_REVISIONS = OURS + ",!controller.kubernetes.io/hash";

  private final UpdatePolicy<R> updatePolicy;

  OwnedObjects(Class<R> type, UpdatePolicy<R> updatePolicy) {
    super(type, type.getSimpleName());
    this.updatePolicy = updatePolicy;
  }

  /** Finds objects by label: owner references are missing from pods, and lost when orphaned. */
  static <R extends HasMetadata, P extends FlinkResource> InformerEventSource<R, P> informer(
      Class<R> type, EventSourceContext<P> context) {
    // A deployment and a session job may have the same name.
    String kind =
        (context.getPrimaryResourceClass() == FlinkDeployment.class ? ",!" : ",") + Labels.SESSION;
    return new InformerEventSource<>(
        InformerEventSourceConfiguration.from(type, context.getPrimaryResourceClass())
            .withName(type.getSimpleName())
            .withLabelSelector((type == ControllerRevision.class ? OUR_REVISIONS : OURS) + kind)
            .withNamespacesInheritedFromController()
            .withItemStore(new LeanCache<>())
            .withSecondaryToPrimaryMapper(
                object ->
                    Set.of(
                        new ResourceID(
                            object.getMetadata().getLabels().get(Labels.INSTANCE),
                            object.getMetadata().getNamespace())))
            .build(),
        context);
  }

  @Override
  protected InformerEventSource<R, P> createEventSource(EventSourceContext<P> context) {
    return informer(resourceType(), context);
  }

  @Override
  public Map<ResourceID, R> getSecondaryResources(P primary, Context<P> context) {
    return ofThisKind(Plan.in(context).actual());
  }

  @Override
  public Map<ResourceID, R> desiredResources(P primary, Context<P> context) {
    return ofThisKind(Plan.in(context).desired());
  }

  private Map<ResourceID, R> ofThisKind(List<HasMetadata> objects) {
    Map<ResourceID, R> byId = new LinkedHashMap<>();
    objects.stream()
        .filter(resourceType()::isInstance)
        .forEach(object -> byId.put(ResourceID.fromResource(object), resourceType().cast(object)));
    return byId;
  }

  @Override
  public Matcher.Result<R> match(R actual, R desired, P primary, Context<P> context) {
    boolean leaving = actual.isMarkedForDeletion();
    return Matcher.Result.computed(
        leaving || updatePolicy.inOrder().test(actual, desired), desired);
  }

  @Override
  public R create(R desired, P primary, Context<P> context) {
    Plan.in(context).confirm().run();
    KubernetesClient client = context.getClient();
    R object = client.getKubernetesSerialization().clone(desired);
    object.addOwnerReference(primary).setController(true);
    try {
      return client.resource(updatePolicy.repaired().apply(null, object)).create();
    } catch (KubernetesClientException e) {
      R existing =
          e.getCode() == HttpURLConnection.HTTP_CONFLICT ? client.resource(object).get() : null;
      if (existing == null) {
        throw e;
      }
      if (Plan.in(context).takesOver() && isApaches(existing, primary)) {
        // In place, so that its address and its load balancer stay.
        existing.getMetadata().setOwnerReferences(object.getMetadata().getOwnerReferences());
        return update(existing, desired, primary, context);
      }
      if (!existing.hasOwnerReferenceFor(primary)
          && !primary
              .getMetadata()
              .getUid()
              .equals(existing.getMetadata().getLabels().get(Labels.OWNER_UID))) {
        throw new KubernetesClientException(
            object.getKind()
                + " "
                + object.getMetadata().getName()
                + " exists already and belongs to something else. Delete it, or rename this resource",
            HttpURLConnection.HTTP_FORBIDDEN,
            null);
      }
      // Either the cache is behind, or someone removed the labels by which it finds the object.
      return UpdatePolicy.labelled(existing, desired)
          ? existing
          : update(existing, desired, primary, context);
    }
  }

  /** The Apache operator gives them to its resource or to the JobManager's Deployment. */
  private static boolean isApaches(HasMetadata object, FlinkResource primary) {
    return (object instanceof Service || object instanceof Ingress)
        && object.getMetadata().getOwnerReferences().stream()
            .anyMatch(
                owner ->
                    owner.getName().equals(primary.getMetadata().getName())
                        && (owner.getApiVersion().equals(ApacheJob.API_VERSION)
                            || owner.getKind().equals("Deployment")));
  }

  @Override
  public R update(R actual, R desired, P primary, Context<P> context) {
    Plan.in(context).confirm().run();
    KubernetesClient client = context.getClient();
    R object = updatePolicy.repaired().apply(whole(actual, client), desired);
    object.getMetadata().getLabels().putAll(desired.getMetadata().getLabels());
    return client.resource(object).update();
  }

  /** A copy to edit. The cache has only a part of a StatefulSet. */
  private static <R extends HasMetadata> R whole(R cached, KubernetesClient client) {
    if (!(cached instanceof StatefulSet)) {
      return client.getKubernetesSerialization().clone(cached);
    }
    R live = client.resource(cached).get();
    if (live == null || !live.getMetadata().getUid().equals(cached.getMetadata().getUid())) {
      throw new KubernetesClientException(
          "The cache is behind", HttpURLConnection.HTTP_CONFLICT, null);
    }
    // The write is still locked on the version that it was planned for.
    live.getMetadata().setResourceVersion(cached.getMetadata().getResourceVersion());
    return live;
  }

  @Override
  public void deleteTargetResource(P primary, R resource, ResourceID key, Context<P> context) {
    if (!resource.isMarkedForDeletion()) {
      Plan.in(context).confirm().run();
      context
          .getClient()
          .resource(resource)
          .withPropagationPolicy(DeletionPropagation.BACKGROUND)
          .delete();
    }
  }
}
