package dev.baton.operator.observe;

import dev.baton.api.FlinkSessionJob;
import dev.baton.api.FlinkStateSnapshot;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The other custom resources that matter to one resource, from the caches.
 *
 * @param hostedJobs the session jobs that name it
 * @param snapshots those that name it
 * @param initial the snapshot that its spec names to start from
 * @param namedElsewhere the paths and names of the snapshots that other resources of the namespace
 *     name
 * @param hasSnapshots whether the CRD of FlinkStateSnapshot is installed
 */
public record RelatedResources(
    List<FlinkSessionJob> hostedJobs,
    List<FlinkStateSnapshot> snapshots,
    @Nullable FlinkStateSnapshot initial,
    Set<String> namedElsewhere,
    boolean hasSnapshots) {}
