package dev.baton.operator.observation;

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
      boolean canTakeStateAlong) {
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
              || status.current().storage().recorded());
    }

    /** A failed upgrade does not count, because the job's running version can still move. */
    private static @Nullable String stuck(FlinkDeploymentStatus status) {
      RetryState move = status.tenancy() == null ? null : status.tenancy().moveFailure();
      Run run = status.current();
      RetryState savepoint =
          run == null || run.end() != null || run.stop() == null ? null : run.stop().setback();
      if (move != null) {
        return move.message();
      }
      return status
          .condition(StatusCondition.STALLED)
          .filter(
              stalled ->
                  savepoint != null
                      || stalled
                          .reason()
                          .matches(
                              "InvalidSpec|SavepointFailed|StateNotDurable|NodeLost|StatusLost|CrdOutdated"))
          .map(stalled -> savepoint != null ? savepoint.message() : stalled.message())
          .orElse(null);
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
