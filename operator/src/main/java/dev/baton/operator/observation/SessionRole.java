package dev.baton.operator.observation;

import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.Run;
import dev.baton.api.status.SessionClusterRef;
import dev.baton.api.status.SessionMembership;
import dev.baton.api.status.StatusCondition;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether a resource is a session cluster, a job on one, or neither. A session cluster sees its
 * jobs here, and a job sees its session's clusters.
 */
public sealed interface SessionRole {

  SessionRole NONE = new None();

  /** A job with clusters of its own. */
  record None() implements SessionRole {}

  /** A session cluster, and the jobs that name it. */
  record SessionCluster(List<HostedJob> jobs) implements SessionRole {}

  /**
   * A session job, and the clusters of its session.
   *
   * @param serving the cluster on which all jobs of the session belong; null while there is none
   * @param open the clusters on which it may run
   * @param absence why no cluster serves, as a sentence
   */
  record SessionJob(
      @Nullable SessionClusterRef serving, List<SessionClusterRef> open, String absence)
      implements SessionRole {}

  /** What a session job does, as far as that matters to a recreation of its cluster. */
  enum Activity {
    /** A stop would throw away all that it has done. */
    RUNS_BATCH,
    /** It stays on its cluster until a person acts. */
    CANNOT_STOP,
    /** It is down until a cluster serves. */
    AWAITS_SESSION,
    OTHER
  }

  /**
   * One job of a session, as its status shows it.
   *
   * @param belongsOn the session's serving cluster, as the job's own status records it
   * @param assignments its entries in status.clusters that lie on this session's clusters
   * @param stuck what keeps it from moving, if a person has to deal with that
   * @param waitsForLostNodes whether its lostNodePolicy is Wait
   */
  record HostedJob(
      String name,
      @Nullable Integer belongsOn,
      List<Cluster> assignments,
      @Nullable String stuck,
      boolean waitsForLostNodes,
      boolean canTakeStateAlong,
      Activity activity) {
    public static HostedJob of(
        String name, String sessionUid, FlinkDeploymentStatus status, boolean waitsForLostNodes) {
      SessionMembership membership = status.tenancy();
      SessionClusterRef host = membership == null ? null : membership.host();

      return new HostedJob(
          name,
          host != null && host.uid().equals(sessionUid) ? host.cluster() : null,
          status.clusters().stream()
              .filter(
                  assignment ->
                      assignment.host() != null && assignment.host().uid().equals(sessionUid))
              .toList(),
          stuck(status),
          waitsForLostNodes,
          status.current() == null
              || status.current().end() != null
              || status.current().storage().recorded(),
          activity(status));
    }

    private static Activity activity(FlinkDeploymentStatus status) {
      Run run = status.current();
      if ("SessionUnavailable".equals(status.reason())) {
        return Activity.AWAITS_SESSION;
      }
      if (run != null && run.end() == null && run.launch().checkpointing() == Checkpointing.NEVER) {
        return Activity.RUNS_BATCH;
      }
      // Neither an invalid spec nor a failed move keeps a job from stopping.
      return whyStalled(status, "SavepointFailed|StateNotDurable|NodeLost|StatusLost|CrdOutdated")
              .isPresent()
          ? Activity.CANNOT_STOP
          : Activity.OTHER;
    }

    /** A failed upgrade does not count, because the job's running version can still move. */
    private static @Nullable String stuck(FlinkDeploymentStatus status) {
      RetryState move = status.tenancy() == null ? null : status.tenancy().moveFailure();
      return move != null
          ? move.message()
          : whyStalled(
                  status,
                  "InvalidSpec|SavepointFailed|StateNotDurable|NodeLost|StatusLost|CrdOutdated")
              .orElse(null);
    }

    /** The cause, if it has stalled for one of those reasons or while its savepoints fail. */
    private static Optional<String> whyStalled(FlinkDeploymentStatus status, String reasons) {
      Run run = status.current();
      RetryState savepoint =
          run == null || run.end() != null || run.stop() == null ? null : run.stop().setback();
      return status
          .condition(StatusCondition.STALLED)
          .filter(stalled -> savepoint != null || stalled.reason().matches(reasons))
          .map(stalled -> savepoint != null ? savepoint.message() : stalled.message());
    }

    /** Whether it has an assignment on that cluster, even a retired one. */
    public boolean isAssignedTo(int cluster) {
      return assignmentsOn(cluster).findAny().isPresent();
    }

    /** The slots that it needs on the cluster that it runs on next. */
    public int slots() {
      return mostSlots(assignments.stream());
    }

    public int slotsOn(int cluster) {
      return mostSlots(assignmentsOn(cluster));
    }

    /** A job runs under one assignment at a time, so their slots do not add up. */
    private static int mostSlots(Stream<Cluster> assignments) {
      return assignments
          .mapToInt(each -> Objects.requireNonNullElse(each.slots(), 1))
          .max()
          .orElse(0);
    }

    /** Its assignments on that cluster, retired ones too. */
    public Stream<Cluster> assignmentsOn(int cluster) {
      return assignments.stream()
          .filter(
              assignment -> assignment.host() != null && assignment.host().cluster() == cluster);
    }

    /** Whether it runs on that cluster, or may be about to. */
    public boolean occupies(int cluster) {
      return Objects.equals(belongsOn, cluster)
          || assignmentsOn(cluster)
              .anyMatch(assignment -> assignment.state() != ClusterState.RETIRED);
    }
  }
}
