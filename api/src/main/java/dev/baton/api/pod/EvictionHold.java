package dev.baton.api.pod;

import dev.baton.api.config.PolicySettings;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.Drain;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Says for how long the eviction of a pod is refused, so that its job can move first. The limits
 * need no operator, so a drain ends even while there is none.
 */
public final class EvictionHold {
  /** An operator that has not taken a request up by then is down. A new leader needs 15 s. */
  private static final Duration OPERATOR_ANSWERS = Duration.ofSeconds(45);

  private EvictionHold() {}

  /** When the eviction of a pod of that cluster goes ahead at the latest; empty if it does now. */
  public static Optional<Instant> until(
      FlinkDeploymentStatus status, int cluster, EvictionRequest request, Instant now) {
    if (!isInUse(status, cluster)) {
      return Optional.empty();
    }
    Duration limit =
        new PolicySettings(Objects.requireNonNullElse(status.acceptedSettings(), Map.of()))
            .policy()
            .drainTimeout();
    Drain drain = status.drain();
    boolean takenUp = drain != null && drain.cluster() == cluster && drain.deadline() != null;
    if (drain != null && takenUp && drain.evictionsGoAhead()) {
      return Optional.empty();
    }
    boolean operatorIsAtWork =
        takenUp || isMoving(status, cluster) || isNewCluster(status, cluster);
    return Optional.of(request.first().plus(limit))
        .filter(now::isBefore)
        .filter(
            deadline -> operatorIsAtWork || now.isBefore(request.first().plus(OPERATOR_ANSWERS)));
  }

  /**
   * A drain cordons first, and may evict the leader just after it has begun the move for that. The
   * next leader then needs longer to take the request up.
   */
  private static boolean isMoving(FlinkDeploymentStatus status, int cluster) {
    Drain drain = status.drain();
    return drain != null
        && drain.cluster() == cluster
        && status.clusters().stream()
            .anyMatch(other -> other.number() > cluster && other.state() != ClusterState.RETIRED);
  }

  /** The drain of a new cluster is taken up only once the handover to it is complete. */
  private static boolean isNewCluster(FlinkDeploymentStatus status, int cluster) {
    Drain drain = status.drain();
    Candidate candidate = status.candidate();
    return (drain != null && drain.cluster() < cluster)
        || (candidate != null
            && candidate.checkedAt() != null
            && candidate.attempt().cluster() == cluster);
  }

  private static boolean isInUse(FlinkDeploymentStatus status, int cluster) {
    Run run = status.current();
    return status.clusterUnlessRetired(cluster).isPresent()
        && (status.session() != null
            || status.candidate() != null
            || (run != null && run.end() == null));
  }
}
