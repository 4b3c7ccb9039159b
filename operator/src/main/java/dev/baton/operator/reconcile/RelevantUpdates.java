package dev.baton.operator.reconcile;

import dev.baton.operator.render.SnapshotManifests;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.javaoperatorsdk.operator.processing.event.source.filter.OnUpdateFilter;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets an update of a resource start a pass, unless it changes only the status, or the metadata
 * that GitOps tools keep rewriting.
 */
public final class RelevantUpdates implements OnUpdateFilter<HasMetadata> {
  @Override
  public boolean accept(HasMetadata resource, HasMetadata old) {
    return !relevantParts(resource).equals(relevantParts(old));
  }

  private static List<@Nullable Object> relevantParts(HasMetadata resource) {
    ObjectMeta metadata = resource.getMetadata();
    return Arrays.asList(
        metadata.getUid(),
        metadata.getGeneration(),
        metadata.getDeletionTimestamp(),
        resource.hasFinalizer(ResourceReconcilers.FINALIZER),
        metadata.getAnnotations().get(SnapshotManifests.SAVEPOINT_ANNOTATION));
  }
}
