package dev.baton.operator.reconcile;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.FlinkSessionJob;
import dev.baton.operator.dependent.Dependents;
import dev.baton.operator.observation.InformerList;
import dev.baton.operator.render.Owner;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Set;

/** Reconciles FlinkDeployments. */
@ControllerConfiguration(
    name = "baton",
    finalizerName = ResourceReconcilers.FINALIZER,
    generationAwareEventProcessing = false,
    informer = @Informer(onUpdateFilter = RelevantUpdates.class))
@GradualRetry(maxAttempts = -1, initialInterval = 500, intervalMultiplier = 2, maxInterval = 10_000)
public final class FlinkDeploymentReconciler
    implements Reconciler<FlinkDeployment>, Cleaner<FlinkDeployment> {

  private final ResourceReconcilers<FlinkDeployment> reconcilers;

  public FlinkDeploymentReconciler(Wiring wiring, MeterRegistry meters) {
    reconcilers = new ResourceReconcilers<>(wiring, Dependents.ofDeployments(), meters);
  }

  @Override
  public List<EventSource<?, FlinkDeployment>> prepareEventSources(
      EventSourceContext<FlinkDeployment> context) {
    List<EventSource<?, FlinkDeployment>> sources = reconcilers.prepareEventSources(context);
    if (context.getClient().supports(FlinkSessionJob.class)) {
      sources.add(hostedJobs(context));
    }
    return sources;
  }

  @Override
  public UpdateControl<FlinkDeployment> reconcile(
      FlinkDeployment resource, Context<FlinkDeployment> context) {
    return reconcilers.reconcile(resource, context);
  }

  @Override
  public DeleteControl cleanup(FlinkDeployment resource, Context<FlinkDeployment> context) {
    return reconcilers.cleanup(resource, context);
  }

  @Override
  public ErrorStatusUpdateControl<FlinkDeployment> updateErrorStatus(
      FlinkDeployment resource, Context<FlinkDeployment> context, Exception failure) {
    return reconcilers.updateErrorStatus(resource, context, failure);
  }

  /**
   * A session must know all its jobs before its first pass, or it could end a cluster under one.
   */
  private static EventSource<FlinkSessionJob, FlinkDeployment> hostedJobs(
      EventSourceContext<FlinkDeployment> context) {
    return new InformerEventSource<>(
        InformerEventSourceConfiguration.from(FlinkSessionJob.class, FlinkDeployment.class)
            .withNamespacesInheritedFromController()
            .withInformerListLimit(InformerList.PAGE_SIZE)
            .withSecondaryToPrimaryMapper(
                job ->
                    Set.of(
                        new ResourceID(Owner.of(job).session(), job.getMetadata().getNamespace())))
            .build(),
        context);
  }
}
