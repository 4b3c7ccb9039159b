package dev.baton.operator.reconcile;

import dev.baton.api.FlinkResource;
import dev.baton.operator.dependent.Dependents;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes each resource of one kind to its {@link ResourceReconciler}. */
final class ResourceReconcilers<P extends FlinkResource> {

  static final String FINALIZER = "flink.baton.dev/finalizer";

  private static final Logger LOG = LoggerFactory.getLogger(ResourceReconcilers.class);

  /** Every resource has a pass each minute, so one that has had none for this long is gone. */
  private static final Duration IDLE_LIMIT = Duration.ofMinutes(5);

  private final Wiring wiring;
  private final Counter passes;
  private final Counter errors;
  private final Timer duration;
  private final Dependents<P> dependents;
  private final RelatedResourceCaches<P> related;
  private final LastCrdProbe lastProbe = new LastCrdProbe();
  private final SimpleInboundEventSource<P> polls = new SimpleInboundEventSource<>("polls");
  private final Map<ResourceID, ResourceReconciler<P>> reconcilers = new ConcurrentHashMap<>();

  ResourceReconcilers(Wiring wiring, Dependents<P> dependents, MeterRegistry meters) {
    this.dependents = dependents;
    this.wiring = wiring;
    related = new RelatedResourceCaches<>(wiring.jobCaches());
    passes =
        Counter.builder("baton.reconciles")
            .description("Passes of the reconciler")
            .register(meters);
    duration =
        Timer.builder("baton.reconcile.duration")
            .description("The time that passes take")
            .register(meters);
    errors =
        Counter.builder("baton.reconcile.errors")
            .description("Passes that ended in an error")
            .register(meters);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It runs for as long as the process does.
  List<EventSource<?, P>> prepareEventSources(EventSourceContext<P> context) {
    wiring.polling().timer().scheduleWithFixedDelay(this::closeIdle, 1, 1, TimeUnit.MINUTES);
    List<EventSource<?, P>> sources = new ArrayList<>(dependents.eventSources(context));
    sources.add(polls);
    related.eventSource(context).ifPresent(sources::add);
    return sources;
  }

  UpdateControl<P> reconcile(P resource, Context<P> context) {
    return UpdateControl.<P>noUpdate().rescheduleAfter(pass(resource, context).again());
  }

  DeleteControl cleanup(P resource, Context<P> context) {
    ResourceReconciler.Result result = pass(resource, context);
    if (result.mayBeRemoved()) {
      close(ResourceID.fromResource(resource));
      return DeleteControl.defaultDelete();
    }
    return DeleteControl.noFinalizerRemoval().rescheduleAfter(result.again());
  }

  /** Logs a refusal by the API server in one line, and any other failure with its stack trace. */
  ErrorStatusUpdateControl<P> updateErrorStatus(P resource, Context<P> context, Exception failure) {
    errors.increment();
    String name = resource.getMetadata().getNamespace() + "/" + resource.getMetadata().getName();
    if (failure instanceof KubernetesClientException refused && refused.getStatus() != null) {
      LOG.warn("{}: will retry: {}", name, refused.getStatus().getMessage());
    } else {
      LOG.warn("{}: will retry", name, failure);
    }
    return ErrorStatusUpdateControl.noStatusUpdate();
  }

  private ResourceReconciler.Result pass(P resource, Context<P> context) {
    passes.increment();
    ResourceID id = ResourceID.fromResource(resource);
    ResourceReconciler<P> known = reconcilers.get(id);
    if (known != null && !known.serves(resource)) {
      close(id);
    }
    ResourceReconciler<P> reconciler =
        reconcilers.computeIfAbsent(
            id,
            key ->
                new ResourceReconciler<>(
                    wiring,
                    dependents,
                    related::of,
                    lastProbe,
                    resource,
                    () -> polls.propagateEvent(id)));
    Timer.Sample sample = Timer.start();
    try {
      return reconciler.pass(resource, context);
    } finally {
      sample.stop(duration);
    }
  }

  private void closeIdle() {
    Instant longAgo = wiring.clock().instant().minus(IDLE_LIMIT);
    reconcilers.forEach(
        (id, reconciler) -> {
          if (reconciler.idleSince(longAgo)) {
            close(id);
          }
        });
  }

  private void close(ResourceID id) {
    ResourceReconciler<P> reconciler = reconcilers.remove(id);
    if (reconciler != null) {
      reconciler.close();
    }
  }
}
