package dev.baton.operator.observation;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.Version;
import dev.baton.operator.autoscale.LoadHistory;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Kubernetes, Flink and the submitters at about one moment. Any part may be stale, except those
 * that say they come from a live read.
 *
 * @param clusters by number, for the clusters in status
 * @param submitters by attempt number
 * @param revisions by id, for the revisions whose record exists and can be rendered
 * @param leftovers what an earlier resource of the same name left behind
 * @param highestCluster the highest number on one of this resource's StatefulSets, or a session
 *     job's revision records
 * @param noPods whether a live read showed no pod of this resource; read only during deletion
 * @param snapshotsView null for a session cluster, and if the CRD of FlinkStateSnapshot is not
 *     installed
 * @param load the samples of the current job; null unless it is autoscaled and has been polled
 */
@RecordBuilder
public record Observation(
    Map<Integer, ClusterView> clusters,
    Map<Integer, SubmitterView> submitters,
    Map<String, RevisionView> revisions,
    Leftovers leftovers,
    int highestCluster,
    boolean noPods,
    SessionRole sessionRole,
    @Nullable SnapshotsView snapshotsView,
    Constraints constraints,
    @Nullable LoadHistory load)
    implements ObservationBuilder.With {

  /** An observation with no constraints from outside the resource. */
  public Observation(
      Map<Integer, ClusterView> clusters,
      Map<Integer, SubmitterView> submitters,
      Map<String, RevisionView> revisions,
      Leftovers leftovers,
      int highestCluster,
      boolean noPods,
      SessionRole sessionRole,
      @Nullable SnapshotsView snapshotsView) {
    this(
        clusters,
        submitters,
        revisions,
        leftovers,
        highestCluster,
        noPods,
        sessionRole,
        snapshotsView,
        Constraints.FREE,
        null);
  }

  /** An observation of no pod and no job, for a decision that must not depend on any. */
  public static Observation of(Map<String, RevisionView> revisions, SessionRole sessionRole) {
    return new Observation(
        Map.of(), Map.of(), revisions, Leftovers.NONE, 0, false, sessionRole, null);
  }

  public ClusterView cluster(int number) {
    return clusters.getOrDefault(number, ClusterView.UNSEEN);
  }

  /** The attempt's job, if its JobManager answers and knows it. */
  public FlinkView.@Nullable KnownJob job(Attempt attempt) {
    return cluster(attempt.cluster()).flink() instanceof FlinkView.KnownJob job
            && job.jobId().equals(attempt.jobId())
        ? job
        : null;
  }

  public @Nullable RevisionView revision(Version version) {
    return revisions.get(version.revision());
  }

  /** The nodes that some pod of this resource is wanted off. */
  public Set<String> nodesToLeave() {
    return clusters.values().stream()
        .flatMap(cluster -> cluster.pods().stream())
        .filter(pod -> pod.nodeState() != NodeState.IN_SERVICE || pod.eviction() != null)
        .map(PodView::node)
        .filter(Objects::nonNull)
        .collect(Collectors.toUnmodifiableSet());
  }

  public SubmitterView submitter(int attempt) {
    return submitters.getOrDefault(attempt, SubmitterView.UNSEEN);
  }

  /**
   * The objects that a deleted resource of the same name has left in Kubernetes.
   *
   * @param workloads the names of its StatefulSets and Jobs, which could still create pods
   */
  public record Leftovers(List<String> workloads, List<PodView> pods) {
    public static final Leftovers NONE = new Leftovers(List.of(), List.of());

    public List<String> names() {
      return Stream.concat(pods.stream().map(PodView::name), workloads.stream()).sorted().toList();
    }
  }
}
