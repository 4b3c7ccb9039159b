package dev.baton.operator.dependent;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.FlinkResource;
import dev.baton.operator.observation.InformerList;
import dev.baton.operator.observe.workload.OwnObjects;
import dev.baton.operator.render.Labels;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.TransformingItemStore;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Watches the objects that Baton has created, and reads them from the informers' caches. */
final class Informers {
  static final String BATON_OBJECTS =
      String.join(",", Labels.SELECTOR, Labels.OWNER_UID, Labels.INSTANCE);

  private Informers() {}

  /**
   * Objects are mapped to their resource by label, because pods have no owner reference to it, and
   * an orphaned object loses its own.
   *
   * @param trim edits each object that enters the cache
   */
  static <R extends HasMetadata, P extends FlinkResource> InformerEventSource<R, P> create(
      Class<R> type, String labelSelector, UnaryOperator<R> trim, EventSourceContext<P> context) {
    // A deployment and a session job may have the same name.
    String ofThisKind =
        (context.getPrimaryResourceClass() == FlinkDeployment.class ? "!" : "") + Labels.SESSION;
    return new InformerEventSource<>(
        InformerEventSourceConfiguration.from(type, context.getPrimaryResourceClass())
            .withName(type.getSimpleName())
            .withLabelSelector(labelSelector + "," + ofThisKind)
            .withNamespacesInheritedFromController()
            .withInformerListLimit(InformerList.PAGE_SIZE)
            .withItemStore(new TransformingItemStore<>(trim))
            .withSecondaryToPrimaryMapper(
                object ->
                    Set.of(
                        new ResourceID(
                            object.getMetadata().getLabels().get(Labels.INSTANCE),
                            object.getMetadata().getNamespace())))
            .build(),
        context);
  }

  static <P extends FlinkResource> InformerEventSource<Pod, P> forPods(
      EventSourceContext<P> context) {
    return create(Pod.class, BATON_OBJECTS, Informers::trimForCache, context);
  }

  static OwnObjects ownObjects(FlinkResource resource, Context<?> context) {
    return new OwnObjects(
        resource.getMetadata().getUid(),
        cached(Pod.class, context),
        cached(StatefulSet.class, context),
        cached(Job.class, context),
        cached(ControllerRevision.class, context));
  }

  static <R> List<R> cached(Class<R> type, Context<?> context) {
    return context.getSecondaryResourcesAsStream(type).toList();
  }

  /** The parts of pods that Baton never reads would take most of the operator's memory. */
  static Pod trimForCache(Pod pod) {
    PodSpec full = pod.getSpec();
    PodSpec trimmed = new PodSpec();
    trimmed.setNodeName(full.getNodeName());
    // Every pod has those with a time, and they tolerate no drain.
    trimmed.setTolerations(
        full.getTolerations().stream()
            .filter(each -> each.getTolerationSeconds() == null)
            .toList());
    trimmed.setReadinessGates(full.getReadinessGates());
    trimmed.setContainers(full.getContainers().stream().map(Informers::trimmed).toList());
    trimmed.setInitContainers(full.getInitContainers().stream().map(Informers::trimmed).toList());
    pod.setSpec(trimmed);
    pod.getStatus()
        .getContainerStatuses()
        .forEach(container -> container.setVolumeMounts(List.of()));
    return pod;
  }

  private static Container trimmed(Container full) {
    Container trimmed = new Container();
    trimmed.setName(full.getName());
    trimmed.setPorts(
        full.getPorts().stream().filter(port -> "rest".equals(port.getName())).toList());
    trimmed.setResources(full.getResources());
    trimmed.setRestartPolicy(full.getRestartPolicy());
    return trimmed;
  }
}
