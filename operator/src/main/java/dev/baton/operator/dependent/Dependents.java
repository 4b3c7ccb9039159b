package dev.baton.operator.dependent;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.FlinkResource;
import dev.baton.api.FlinkSessionJob;
import dev.baton.api.status.ClusterState;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.observe.workload.OwnObjects;
import dev.baton.operator.render.Labels;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** The dependent resources, invoked after the status is stored and never before. */
public final class Dependents<P extends FlinkResource> {
  /** What pods need comes before what makes pods. */
  private final List<OwnedObjects<?, P>> kinds;

  private Dependents(List<OwnedObjects<?, P>> kinds) {
    this.kinds = kinds;
  }

  public static Dependents<FlinkDeployment> ofDeployments() {
    return new Dependents<>(
        List.of(
            new OwnedObjects<>(ControllerRevision.class, UpdatePolicy.createOnly()),
            new OwnedObjects<>(ConfigMap.class, UpdatePolicy.configMaps()),
            new OwnedObjects<>(Service.class, UpdatePolicy.services()),
            new OwnedObjects<>(StatefulSet.class, UpdatePolicy.statefulSets()),
            new OwnedObjects<>(Job.class, UpdatePolicy.createOnly()),
            new OwnedObjects<>(Ingress.class, UpdatePolicy.ingresses()),
            new OwnedObjects<>(PodDisruptionBudget.class, UpdatePolicy.disruptionBudgets())));
  }

  public static Dependents<FlinkSessionJob> ofSessionJobs() {
    return new Dependents<>(
        List.of(
            new OwnedObjects<>(ControllerRevision.class, UpdatePolicy.createOnly()),
            new OwnedObjects<>(ConfigMap.class, UpdatePolicy.configMaps()),
            new OwnedObjects<>(Job.class, UpdatePolicy.createOnly())));
  }

  /**
   * What the API server refused or failed to do.
   *
   * @param incidental about objects that no job needs in order to run
   */
  public record Failures(
      List<KubernetesClientException> essential, List<KubernetesClientException> incidental) {}

  public List<EventSource<?, P>> eventSources(EventSourceContext<P> context) {
    List<EventSource<?, P>> sources = new ArrayList<>();
    kinds.forEach(kind -> sources.add(kind.initEventSource(context)));
    sources.add(OwnedObjects.informer(Pod.class, context));
    return sources;
  }

  public static OwnObjects cached(FlinkResource resource, Context<?> context) {
    return new OwnObjects(
        resource.getMetadata().getUid(),
        all(Pod.class, context),
        all(StatefulSet.class, context),
        all(Job.class, context),
        all(ControllerRevision.class, context));
  }

  /**
   * Makes the objects what the decision says. One kind's failure does not hold up the others.
   *
   * @param confirm throws if the status that the decision rests on is outdated
   */
  public Failures reconcile(
      P resource,
      Context<P> context,
      Decision decision,
      DesiredObjects desiredObjects,
      Runnable confirm,
      Instant now) {
    if (decision.children() == Decision.Children.LEAVE) {
      return new Failures(List.of(), List.of());
    }
    List<HasMetadata> cached = new ArrayList<>();
    kinds.forEach(kind -> cached.addAll(all(kind.resourceType(), context)));
    Failures failures = new Failures(new ArrayList<>(), new ArrayList<>());
    if (!desiredObjects.settled(decision, cached, now)) {
      AtomicBoolean wrote = new AtomicBoolean();
      Runnable beforeWrite =
          () -> {
            wrote.set(true);
            confirm.run();
          };
      new Plan(
              desiredObjects.objects(decision, cached, now),
              cached,
              beforeWrite,
              desiredObjects.takesOver())
          .putIn(context);
      carryOut(
          resource,
          context,
          failures,
          () -> {
            if (decision.children() == Decision.Children.MAINTAIN) {
              desiredObjects
                  .access()
                  .ensure(decision.status(), cached(resource, context), confirm, now);
            }
          });
      // It writes to objects that the plan may just have changed, so it waits for a quiet pass.
      if (!wrote.get() && decision.children() == Decision.Children.MAINTAIN) {
        attempt(
            () ->
                ForegroundDeletion.prepare(
                    resource, decision.status(), cached, context.getClient(), beforeWrite),
            failures.incidental());
      }
      if (!wrote.get()) {
        desiredObjects.foundInOrder(decision, cached, now);
      }
    }
    deleteOrphanedPods(resource, context, decision, confirm);
    return failures;
  }

  private void carryOut(P resource, Context<P> context, Failures failures, Runnable beforePods) {
    for (OwnedObjects<?, P> kind : kinds) {
      if (kind.resourceType() == StatefulSet.class) {
        attempt(beforePods, failures.essential());
      }
      boolean incidental =
          kind.resourceType() == Ingress.class || kind.resourceType() == PodDisruptionBudget.class;
      attempt(
          () -> kind.reconcile(resource, context),
          incidental ? failures.incidental() : failures.essential());
    }
  }

  private static void attempt(Runnable step, List<KubernetesClientException> failures) {
    try {
      step.run();
    } catch (KubernetesClientException e) {
      failures.add(e);
    }
  }

  /** A pod that no StatefulSet or Job will end would otherwise run for ever. */
  private static void deleteOrphanedPods(
      FlinkResource resource, Context<?> context, Decision decision, Runnable confirm) {
    OwnObjects objects = cached(resource, context);
    for (Pod pod : objects.pods()) {
      int cluster = OwnObjects.number(pod, Labels.CLUSTER);
      boolean wanted =
          objects.owns(pod)
              && decision.status().clusters().stream()
                  .anyMatch(
                      each -> each.number() == cluster && each.state() != ClusterState.RETIRED);
      if (!wanted && !pod.isMarkedForDeletion() && objects.abandoned(pod)) {
        confirm.run();
        context.getClient().resource(pod).delete();
      }
    }
  }

  private static <R> List<R> all(Class<R> type, Context<?> context) {
    return context.getSecondaryResourcesAsStream(type).toList();
  }
}
