package dev.baton.operator.reconcile;

import dev.baton.api.FlinkSessionJob;
import dev.baton.operator.dependent.Dependents;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;

/** Reconciles FlinkSessionJobs. */
@ControllerConfiguration(
    name = "baton-session-jobs",
    finalizerName = ResourceReconcilers.FINALIZER,
    generationAwareEventProcessing = false,
    informer = @Informer(onUpdateFilter = RelevantUpdates.class))
@GradualRetry(maxAttempts = -1, initialInterval = 500, intervalMultiplier = 2, maxInterval = 10_000)
public final class FlinkSessionJobReconciler
    implements Reconciler<FlinkSessionJob>, Cleaner<FlinkSessionJob> {

  private final ResourceReconcilers<FlinkSessionJob> reconcilers;

  public FlinkSessionJobReconciler(Wiring wiring, MeterRegistry meters) {
    reconcilers = new ResourceReconcilers<>(wiring, Dependents.ofSessionJobs(), meters);
  }

  @Override
  public List<EventSource<?, FlinkSessionJob>> prepareEventSources(
      EventSourceContext<FlinkSessionJob> context) {
    return reconcilers.prepareEventSources(context);
  }

  @Override
  public UpdateControl<FlinkSessionJob> reconcile(
      FlinkSessionJob resource, Context<FlinkSessionJob> context) {
    return reconcilers.reconcile(resource, context);
  }

  @Override
  public DeleteControl cleanup(FlinkSessionJob resource, Context<FlinkSessionJob> context) {
    return reconcilers.cleanup(resource, context);
  }

  @Override
  public ErrorStatusUpdateControl<FlinkSessionJob> updateErrorStatus(
      FlinkSessionJob resource, Context<FlinkSessionJob> context, Exception failure) {
    return reconcilers.updateErrorStatus(resource, context, failure);
  }
}
