package dev.baton.operator.reconcile;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.FlinkResource;
import dev.baton.api.FlinkSessionJob;
import dev.baton.api.FlinkStateSnapshot;
import dev.baton.api.snapshot.FlinkStateSnapshotSpec;
import dev.baton.api.snapshot.JobReference;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.FlinkSessionJobSpec;
import dev.baton.api.spec.JobSpec;
import dev.baton.operator.observation.InformerList;
import dev.baton.operator.observe.RelatedResources;
import dev.baton.operator.render.SnapshotManifests;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.IndexedResourceCache;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the {@link RelatedResources} of one kind of resource in the caches. */
final class RelatedResourceCaches<P extends FlinkResource> {
  private static final String IMPORTED = "imported";
  private static final String NAMES_STATE = "names-state";

  /** The caches of both kinds of job, each from its first pass on. */
  private final Set<IndexedResourceCache<? extends FlinkResource>> jobs;

  private @Nullable InformerEventSource<FlinkStateSnapshot, P> snapshots;

  RelatedResourceCaches(Set<IndexedResourceCache<? extends FlinkResource>> jobs) {
    this.jobs = jobs;
  }

  /**
   * A job must know all its snapshots before its first pass, or it could delete what one refers to.
   */
  Optional<EventSource<?, P>> eventSource(EventSourceContext<P> context) {
    if (!context.getClient().supports(FlinkStateSnapshot.class)) {
      return Optional.empty();
    }
    context
        .getPrimaryCache()
        .addIndexer(
            NAMES_STATE,
            job ->
                namedState(job).findAny().isPresent()
                    ? List.of(job.getMetadata().getNamespace())
                    : List.of());
    String kind = context.getPrimaryResourceClass().getSimpleName();
    InformerEventSource<FlinkStateSnapshot, P> source =
        new InformerEventSource<>(
            InformerEventSourceConfiguration.from(
                    FlinkStateSnapshot.class, context.getPrimaryResourceClass())
                .withNamespacesInheritedFromController()
                .withInformerListLimit(InformerList.PAGE_SIZE)
                .withSecondaryToPrimaryMapper(
                    snapshot ->
                        reference(snapshot)
                            .filter(job -> job.kindOrDefault().equals(kind) && job.name() != null)
                            .map(
                                job ->
                                    Set.of(
                                        new ResourceID(
                                            job.name(), snapshot.getMetadata().getNamespace())))
                            .orElse(Set.of()))
                .build(),
            context);
    source.addIndexer(
        IMPORTED,
        snapshot ->
            snapshot.getSpec() != null
                    && snapshot.getSpec().existingPath() != null
                    && !snapshot.getMetadata().getLabels().containsKey(SnapshotManifests.SERIAL)
                ? List.of(snapshot.getMetadata().getNamespace())
                : List.of());
    snapshots = source;
    return Optional.of(source);
  }

  RelatedResources of(FlinkResource resource, Context<P> context) {
    List<FlinkSessionJob> hostedJobs =
        resource instanceof FlinkDeployment
            ? context.getSecondaryResourcesAsStream(FlinkSessionJob.class).toList()
            : List.of();
    InformerEventSource<FlinkStateSnapshot, P> source = snapshots;
    if (source == null) {
      return new RelatedResources(hostedJobs, List.of(), null, Set.of(), false);
    }
    jobs.add(context.getPrimaryCache());
    String namespace = resource.getMetadata().getNamespace();
    Set<String> namedState = new HashSet<>();
    jobs.stream()
        .flatMap(cache -> cache.byIndex(NAMES_STATE, namespace).stream())
        .filter(other -> !other.getMetadata().getUid().equals(resource.getMetadata().getUid()))
        .flatMap(RelatedResourceCaches::namedState)
        .forEach(namedState::add);
    source
        .byIndex(IMPORTED, namespace)
        .forEach(snapshot -> namedState.add(snapshot.getSpec().existingPath()));
    return new RelatedResources(
        hostedJobs,
        context.getSecondaryResourcesAsStream(FlinkStateSnapshot.class).toList(),
        job(resource)
            .map(JobSpec::initialSnapshotName)
            .flatMap(name -> source.get(new ResourceID(name, namespace)))
            .orElse(null),
        namedState,
        true);
  }

  private static Stream<String> namedState(FlinkResource resource) {
    return job(resource).stream()
        .flatMap(job -> Stream.of(job.initialSavepointPath(), job.initialSnapshotName()))
        .filter(name -> name != null && !name.isBlank());
  }

  private static Optional<JobReference> reference(FlinkStateSnapshot snapshot) {
    return Optional.ofNullable(snapshot.getSpec()).map(FlinkStateSnapshotSpec::jobReference);
  }

  private static Optional<JobSpec> job(FlinkResource resource) {
    return resource instanceof FlinkSessionJob job
        ? Optional.ofNullable(job.getSpec()).map(FlinkSessionJobSpec::job)
        : Optional.ofNullable(((FlinkDeployment) resource).getSpec()).map(FlinkDeploymentSpec::job);
  }
}
