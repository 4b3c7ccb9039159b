package dev.baton.operator.dependent;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.FlinkResource;
import dev.baton.api.FlinkSessionJob;
import dev.baton.api.status.ClusterState;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.observe.workload.OwnObjects;
import dev.baton.operator.render.Labels;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The dependent resources of one kind of custom resource, in the order in which they are
 * reconciled: what pods need comes before what creates pods. They are no managed workflow, because
 * they must run after the status is stored.
 */
public final class Dependents<P extends FlinkResource> {
  private final List<OwnedDependent<?, P>> inOrder;

  private Dependents(List<OwnedDependent<?, P>> inOrder) {
    this.inOrder = inOrder;
  }

  public static Dependents<FlinkDeployment> ofDeployments() {
    return new Dependents<>(
        List.of(
            new RevisionRecordDependent<>(),
            new ConfigMapDependent<>(),
            new ServiceDependent(),
            new StatefulSetDependent(),
            new JobDependent<>(),
            new IngressDependent(),
            new DisruptionBudgetDependent()));
  }

  public static Dependents<FlinkSessionJob> ofSessionJobs() {
    return new Dependents<>(
        List.of(new RevisionRecordDependent<>(), new ConfigMapDependent<>(), new JobDependent<>()));
  }

  /**
   * What the API server refused or failed to do.
   *
   * @param incidental failures about objects that no job needs in order to run
   */
  public record Failures(
      List<KubernetesClientException> essential, List<KubernetesClientException> incidental) {}

  public List<OwnedDependent<?, P>> inOrder() {
    return inOrder;
  }

  public List<EventSource<?, P>> eventSources(EventSourceContext<P> context) {
    List<EventSource<?, P>> sources = new ArrayList<>();
    inOrder.forEach(dependent -> sources.add(dependent.initEventSource(context)));
    sources.add(Informers.forPods(context));
    return sources;
  }

  public static OwnObjects cached(FlinkResource resource, Context<?> context) {
    return Informers.ownObjects(resource, context);
  }

  /** Every object that should exist. A cached object that is not among them is to be deleted. */
  public List<HasMetadata> desired(Inputs inputs) {
    Decision.Children mode = inputs.decision().children();
    if (mode == Decision.Children.REMOVE) {
      return List.of();
    }
    inputs.state().forgetClustersOutside(inputs.status());
    return inOrder.stream()
        .<HasMetadata>flatMap(dependent -> dependent.desiredObjects(inputs).stream())
        .filter(object -> mode != Decision.Children.WIND_DOWN || inputs.stored(object).isPresent())
        .toList();
  }

  /**
   * Makes the objects what the decision says. A failure with one kind does not hold up the others.
   *
   * @param confirm throws if the status that the decision was made from is outdated
   */
  public Failures reconcile(
      P resource,
      Context<P> context,
      Decision decision,
      DependentState state,
      Runnable confirm,
      Instant now) {
    Failures failures = new Failures(new ArrayList<>(), new ArrayList<>());
    if (decision.children() == Decision.Children.LEAVE) {
      return failures;
    }
    List<HasMetadata> cached = new ArrayList<>();
    inOrder.forEach(
        dependent -> cached.addAll(Informers.cached(dependent.resourceType(), context)));
    Inputs inputs = new Inputs(state, decision, cached, now);
    if (!inputs.areSettled()) {
      write(resource, context, inputs, confirm, failures);
    }
    deleteOrphanedPods(resource, context, decision, confirm);
    return failures;
  }

  private void write(
      P resource, Context<P> context, Inputs inputs, Runnable confirm, Failures failures) {
    AtomicBoolean wrote = new AtomicBoolean();
    Runnable beforeWrite =
        () -> {
          wrote.set(true);
          confirm.run();
        };
    boolean maintain = inputs.decision().children() == Decision.Children.MAINTAIN;
    new Plan(desired(inputs), inputs.cached(), beforeWrite, inputs.state().migrating())
        .putIn(context);
    for (OwnedDependent<?, P> dependent : inOrder) {
      var failed = dependent.isEssential() ? failures.essential() : failures.incidental();
      if (maintain) {
        collectFailure(() -> dependent.createPrerequisites(inputs, context, confirm), failed);
      }
      collectFailure(() -> dependent.reconcile(resource, context), failed);
    }
    // This edits objects that may just have been written, so it waits for a pass without writes.
    if (maintain && !wrote.get()) {
      collectFailure(
          () -> ForegroundDeletion.prepare(resource, inputs, context.getClient(), beforeWrite),
          failures.incidental());
    }
    if (!wrote.get()) {
      inputs.markSettled();
    }
  }

  private static void collectFailure(Runnable calls, List<KubernetesClientException> failures) {
    try {
      calls.run();
    } catch (KubernetesClientException e) {
      failures.add(e);
    }
  }

  /** A pod that no StatefulSet or Job will delete would otherwise run for ever. */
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
}
