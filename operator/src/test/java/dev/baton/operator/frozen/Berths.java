package dev.baton.operator.frozen;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.Run;
import dev.baton.api.status.SessionClusterRef;
import dev.baton.api.status.SessionMembership;
import dev.baton.api.status.Version;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.SessionRole;
import dev.baton.operator.observation.SubmitterState;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is different for a session job. Its clusters are berths: each is a place on one of its
 * session's clusters, with a configuration and submitters of its own.
 */
final class Berths {

  private Berths() {}

  static boolean hosted(Pass pass) {
    return pass.seen.sessionRole() instanceof SessionRole.SessionJob;
  }

  /** Where a new berth goes; null for a job with clusters of its own. */
  static @Nullable SessionClusterRef serving(Pass pass) {
    return pass.seen.sessionRole() instanceof SessionRole.SessionJob hosts ? hosts.serving() : null;
  }

  /** False only for a berth on a cluster that its session has given up. */
  static boolean open(Pass pass, @Nullable Cluster cluster) {
    return !(pass.seen.sessionRole() instanceof SessionRole.SessionJob hosts)
        || (cluster != null && hosts.open().stream().anyMatch(host -> host.equals(cluster.host())));
  }

  /** Takes note of where the job belongs. The session retires no cluster before that. */
  static void follow(Pass pass) {
    if (!hosted(pass)) {
      return;
    }
    SessionClusterRef serving = serving(pass);
    SessionMembership last =
        Objects.requireNonNullElse(pass.tenancy, new SessionMembership(null, null, null));
    RetryState failure = last.moveFailure();
    Run live = pass.live();
    boolean stands =
        failure != null
            && failure.generation() == pass.intent.generation()
            && Objects.equals(last.host(), serving)
            && (live == null
                || pass.fallback != null
                || !Objects.equals(host(pass, live.attempt()), serving));
    pass.tenancy = new SessionMembership(serving, stands ? failure : null, last.unsentSince());
    followCandidate(pass, serving);
  }

  private static void followCandidate(Pass pass, @Nullable SessionClusterRef serving) {
    Candidate candidate = pass.candidate;
    if (candidate == null) {
      return;
    }
    Attempt attempt = candidate.attempt();
    // Only a rollback returns to an older cluster.
    boolean placed =
        attempt.cluster() == attempt.number()
            ? Objects.equals(host(pass, attempt), serving)
            : open(pass, Clusters.find(pass, attempt.cluster()));
    SubmitterState gate = pass.seen.submitter(attempt.number()).state();
    SubmitterState.Graph graph = gate == null ? null : gate.graph();
    if (!placed) {
      pass.candidate = null;
    } else if (graph != null) {
      Clusters.change(
          pass, attempt.cluster(), assignment -> assignment.withSlots(graph.fullSlots()));
    }
  }

  /** A batch job has no snapshot to move with, so it finishes where it is. */
  static boolean dueToMove(Pass pass, Run live) {
    SessionClusterRef serving = serving(pass);
    RetryState failure = pass.tenancy == null ? null : pass.tenancy.moveFailure();
    return serving != null
        && !serving.equals(host(pass, live.attempt()))
        && pass.intent.spec() != null
        && pass.fallback == null
        && live.progress().seenAt() != null
        && live.launch().checkpointing() != Checkpointing.NEVER
        && (failure == null || (failure.retryAt() != null && pass.reached(failure.retryAt())));
  }

  /** Keeps a move that is being rolled back from being tried again, until either spec changes. */
  static void noteRollback(Pass pass, Version target) {
    Run failed = Objects.requireNonNull(pass.current);
    SessionClusterRef serving = serving(pass);
    if (serving != null
        && serving.equals(host(pass, failed.attempt()))
        && failed.attempt().version().equals(target)) {
      moveFailed(
          pass,
          Setbacks.forGood(
              pass,
              Reason.ROLLED_BACK,
              "The job was not proven on the session's new cluster. "
                  + Releasing.whyUnproven(pass, failed)));
    }
  }

  static void moveFailed(Pass pass, RetryState failure) {
    pass.tenancy = Objects.requireNonNull(pass.tenancy).withMoveFailure(failure);
    pass.warn("MoveFailed", failure.message());
  }

  /** Whether the candidate has the slots that it needs, once the old job has given up its own. */
  static boolean hasRoom(Pass pass, Candidate candidate, FlinkView.Overview host, int needed) {
    Run live = pass.live();
    if (live == null) {
      return candidate.checkedAt() != null || host.freeSlots() >= needed;
    }
    boolean inUse = sameHost(pass, live, candidate) && pass.job(live) != null;
    int freed = inUse ? Math.min(slots(pass, live.attempt()), host.slots() - host.freeSlots()) : 0;
    return host.freeSlots() + freed >= needed;
  }

  /** Only a cluster that is new to the job is cold. */
  static int slotsToWarm(Pass pass, Candidate candidate, FlinkView.Overview host) {
    Run live = pass.live();
    return live == null || sameHost(pass, live, candidate)
        ? 0
        : Math.min(host.freeSlots(), slots(pass, candidate.attempt()));
  }

  private static boolean sameHost(Pass pass, Run live, Candidate candidate) {
    return Objects.equals(host(pass, live.attempt()), host(pass, candidate.attempt()));
  }

  private static int slots(Pass pass, Attempt attempt) {
    Cluster assignment = Clusters.find(pass, attempt.cluster());
    return assignment == null ? 0 : Objects.requireNonNullElse(assignment.slots(), 0);
  }

  private static @Nullable SessionClusterRef host(Pass pass, Attempt attempt) {
    Cluster assignment = Clusters.find(pass, attempt.cluster());
    return assignment == null ? null : assignment.host();
  }
}
