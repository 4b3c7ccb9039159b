package dev.baton.operator.reconcile;

import dev.baton.api.FlinkDeployment;
import dev.baton.operator.children.Dependents;
import io.fabric8.kubernetes.client.KubernetesClientException;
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
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands each FlinkDeployment to its {@link Steward}. */
@ControllerConfiguration(name = "baton", finalizerName = "flink.baton.dev/finalizer")
@GradualRetry(maxAttempts = -1, initialInterval = 500, intervalMultiplier = 2, maxInterval = 10_000)
public final class FlinkDeploymentReconciler
    implements Reconciler<FlinkDeployment>, Cleaner<FlinkDeployment> {
  private static final Logger LOG = LoggerFactory.getLogger(FlinkDeploymentReconciler.class);

  /** Every resource has a pass each minute, so one that has had none for this long is gone. */
  private static final Duration ABANDONED = Duration.ofMinutes(5);

  private final Wiring wiring;
  private final Counter passes;
  private final Counter errors;
  private final Dependents<FlinkDeployment> dependents = new Dependents<>();
  private final SimpleInboundEventSource<FlinkDeployment> news =
      new SimpleInboundEventSource<>("lookouts");
  private final Map<ResourceID, Steward<FlinkDeployment>> stewards = new ConcurrentHashMap<>();

  public FlinkDeploymentReconciler(Wiring wiring, MeterRegistry meters) {
    this.wiring = wiring;
    passes =
        Counter.builder("baton.reconciles")
            .description("Passes of the reconciler")
            .register(meters);
    errors =
        Counter.builder("baton.reconcile.errors")
            .description("Passes that ended in an error")
            .register(meters);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // It runs for as long as the process does.
  public List<EventSource<?, FlinkDeployment>> prepareEventSources(
      EventSourceContext<FlinkDeployment> context) {
    wiring.peers().timer().scheduleWithFixedDelay(this::dismissAbandoned, 1, 1, TimeUnit.MINUTES);
    List<EventSource<?, FlinkDeployment>> sources =
        new ArrayList<>(dependents.eventSources(context));
    sources.add(news);
    return sources;
  }

  @Override
  public UpdateControl<FlinkDeployment> reconcile(
      FlinkDeployment resource, Context<FlinkDeployment> context) {
    return UpdateControl.<FlinkDeployment>noUpdate()
        .rescheduleAfter(pass(resource, context).again());
  }

  @Override
  public DeleteControl cleanup(FlinkDeployment resource, Context<FlinkDeployment> context) {
    Steward.Result result = pass(resource, context);
    if (result.over()) {
      dismiss(ResourceID.fromResource(resource));
      return DeleteControl.defaultDelete();
    }
    return DeleteControl.noFinalizerRemoval().rescheduleAfter(result.again());
  }

  /**
   * Says in one line what the API server refused; anything else is a fault of ours, with its trace.
   */
  @Override
  public ErrorStatusUpdateControl<FlinkDeployment> updateErrorStatus(
      FlinkDeployment resource, Context<FlinkDeployment> context, Exception failure) {
    errors.increment();
    String name = resource.getMetadata().getNamespace() + "/" + resource.getMetadata().getName();
    if (failure instanceof KubernetesClientException refused && refused.getStatus() != null) {
      LOG.warn("{}: will retry: {}", name, refused.getStatus().getMessage());
    } else {
      LOG.warn("{}: will retry", name, failure);
    }
    return ErrorStatusUpdateControl.noStatusUpdate();
  }

  private Steward.Result pass(FlinkDeployment resource, Context<FlinkDeployment> context) {
    passes.increment();
    ResourceID id = ResourceID.fromResource(resource);
    Steward<FlinkDeployment> known = stewards.get(id);
    if (known != null && !known.serves(resource)) {
      dismiss(id);
    }
    return stewards
        .computeIfAbsent(
            id, key -> new Steward<>(wiring, dependents, resource, () -> news.propagateEvent(id)))
        .pass(resource, context);
  }

  private void dismissAbandoned() {
    Instant longAgo = Instant.now().minus(ABANDONED);
    stewards.forEach(
        (id, steward) -> {
          if (steward.idleSince(longAgo)) {
            dismiss(id);
          }
        });
  }

  private void dismiss(ResourceID id) {
    Steward<FlinkDeployment> steward = stewards.remove(id);
    if (steward != null) {
      steward.close();
    }
  }
}
