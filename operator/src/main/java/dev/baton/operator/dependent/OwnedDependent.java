package dev.baton.operator.dependent;

import dev.baton.api.FlinkResource;
import dev.baton.api.migration.ApacheJob;
import dev.baton.operator.render.Labels;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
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

/**
 * All of a resource's objects of one kind. A subclass says which objects are desired, and what may
 * be changed in a stored one, without calling Kubernetes. This class makes the API calls: it
 * creates what is missing, updates what does not match, and deletes what is not desired.
 */
public abstract class OwnedDependent<R extends HasMetadata, P extends FlinkResource>
    extends CRUDKubernetesDependentResource<R, P>
    implements CRUDKubernetesBulkDependentResource<R, P> {

  OwnedDependent(Class<R> type) {
    super(type, type.getSimpleName());
  }

  /** The objects of this kind that should exist. A stored object is listed to keep it as it is. */
  abstract List<R> desiredObjects(Inputs inputs);

  /** Whether the stored object needs no update, whatever defaults the API server has filled in. */
  boolean matches(R stored, R desired) {
    return hasLabels(stored, desired);
  }

  /** Edits the stored object so that it matches. The labels are restored for every kind. */
  void change(R stored, R desired) {}

  /** Edits a copy of the desired object before it is created. */
  public void prepareForCreation(R object) {}

  /** Whether a job needs these objects in order to run. */
  public boolean isEssential() {
    return true;
  }

  /** Whether a migration takes over the Apache operator's object of the same name. */
  boolean isTakenOverFromApache() {
    return false;
  }

  /** Creates what these objects need and no dependent resource manages. */
  void createPrerequisites(Inputs inputs, Context<P> context, Runnable confirm) {}

  /** Selects the objects to watch. */
  String labelSelector() {
    return Informers.BATON_OBJECTS;
  }

  /** Removes what is never read from an object that enters the informer's cache. */
  R trimForCache(R object) {
    return object;
  }

  /** A complete copy of a cached object, to edit and write back. */
  R copyToEdit(R cached, KubernetesClient client) {
    return client.getKubernetesSerialization().clone(cached);
  }

  /** Whether the stored object must be written. One that is being deleted never is. */
  public final boolean needsUpdate(R stored, R desired) {
    return !stored.isMarkedForDeletion() && !matches(stored, desired);
  }

  /** Edits a complete copy of the stored object into what is to be written, and returns it. */
  public final R updated(R copy, R desired) {
    change(copy, desired);
    copy.getMetadata().getLabels().putAll(desired.getMetadata().getLabels());
    return copy;
  }

  static boolean hasLabels(HasMetadata stored, HasMetadata desired) {
    return stored
        .getMetadata()
        .getLabels()
        .entrySet()
        .containsAll(desired.getMetadata().getLabels().entrySet());
  }

  @Override
  protected InformerEventSource<R, P> createEventSource(EventSourceContext<P> context) {
    return Informers.create(resourceType(), labelSelector(), this::trimForCache, context);
  }

  @Override
  public Map<ResourceID, R> getSecondaryResources(P primary, Context<P> context) {
    return ofThisKind(Plan.in(context).cached());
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
    return Matcher.Result.computed(!needsUpdate(actual, desired), desired);
  }

  @Override
  public R create(R desired, P primary, Context<P> context) {
    Plan.in(context).beforeWrite().run();
    KubernetesClient client = context.getClient();
    R object = client.getKubernetesSerialization().clone(desired);
    object.addOwnerReference(primary).setController(true);
    prepareForCreation(object);
    try {
      return client.resource(object).create();
    } catch (KubernetesClientException e) {
      R existing =
          e.getCode() == HttpURLConnection.HTTP_CONFLICT ? client.resource(object).get() : null;
      if (existing == null) {
        throw e;
      }
      if (Plan.in(context).migrating() && isTakenOverFromApache() && isApaches(existing, primary)) {
        // It is updated in place, so that its address and its load balancer stay.
        existing.getMetadata().setOwnerReferences(object.getMetadata().getOwnerReferences());
        return update(existing, desired, primary, context);
      }
      if (!belongsTo(existing, primary)) {
        throw new KubernetesClientException(
            object.getKind()
                + " "
                + object.getMetadata().getName()
                + " exists already and belongs to something else. Delete it, or rename this resource",
            HttpURLConnection.HTTP_FORBIDDEN,
            null);
      }
      // Either the cache is behind, or someone removed the labels by which it finds the object.
      return hasLabels(existing, desired) ? existing : update(existing, desired, primary, context);
    }
  }

  private static boolean belongsTo(HasMetadata object, FlinkResource primary) {
    return object.hasOwnerReferenceFor(primary)
        || primary
            .getMetadata()
            .getUid()
            .equals(object.getMetadata().getLabels().get(Labels.OWNER_UID));
  }

  /** The Apache operator's objects are owned by its resource or by the JobManager's Deployment. */
  private static boolean isApaches(HasMetadata object, FlinkResource primary) {
    return object.getMetadata().getOwnerReferences().stream()
        .anyMatch(
            owner ->
                owner.getName().equals(primary.getMetadata().getName())
                    && (owner.getApiVersion().equals(ApacheJob.API_VERSION)
                        || owner.getKind().equals("Deployment")));
  }

  @Override
  public R update(R actual, R desired, P primary, Context<P> context) {
    Plan.in(context).beforeWrite().run();
    KubernetesClient client = context.getClient();
    return client.resource(updated(copyToEdit(actual, client), desired)).update();
  }

  @Override
  public void deleteTargetResource(P primary, R resource, ResourceID key, Context<P> context) {
    if (!resource.isMarkedForDeletion()) {
      Plan.in(context).beforeWrite().run();
      context
          .getClient()
          .resource(resource)
          .withPropagationPolicy(DeletionPropagation.BACKGROUND)
          .delete();
    }
  }
}
