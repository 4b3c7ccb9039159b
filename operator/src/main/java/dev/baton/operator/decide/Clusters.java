package dev.baton.operator.decide;

import dev.baton.api.status.Candidate;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.End;
import dev.baton.api.status.Run;
import dev.baton.operator.observation.Trouble;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says which clusters have pods. Retiring one and seeing it gone is the fence of last resort. */
final class Clusters {
  private Clusters() {}

  /** Step 5 for a run that did not end cleanly, and the end of every other cluster. */
  static void forgetGone(Pass pass) {
    pass.clusters.removeIf(
        cluster ->
            cluster.state() == ClusterState.RETIRED && pass.seen.cluster(cluster.number()).gone());
    Run run = pass.current;
    if (run != null
        && run.end() != null
        && !run.end().fenced()
        && find(pass, run.attempt().cluster()) == null) {
      pass.current = run.withEnd(run.end().withFenced(true));
    }
  }

  /** Gives each cluster the state that the attempts call for. */
  static void settle(Pass pass) {
    pass.clusters.replaceAll(cluster -> cluster.withState(stateFor(pass, cluster)));
    Candidate candidate = pass.candidate;
    if (candidate != null && wasReserved(pass, candidate) && !reserved(pass, candidate)) {
      pass.candidate = candidate.withWaitingSince(pass.now);
    }
    LostNodes.force(pass);
  }

  /** Retires every other cluster, and returns whether they are gone. */
  static boolean clearAllButCurrentAnd(Pass pass, @Nullable Cluster kept) {
    Predicate<Cluster> inTheWay = cluster -> !cluster.equals(kept) && !hostsCurrent(pass, cluster);
    pass.clusters.replaceAll(
        cluster -> inTheWay.test(cluster) ? cluster.withState(ClusterState.RETIRED) : cluster);
    return pass.clusters.stream().noneMatch(inTheWay);
  }

  /** The idle cluster of the last good run, if it is still there. */
  static @Nullable Cluster standby(Pass pass) {
    Cluster cluster =
        pass.fallback == null ? null : find(pass, pass.fallback.run().attempt().cluster());
    return cluster != null && cluster.state() == ClusterState.UP && !hostedCandidate(pass, cluster)
        ? cluster
        : null;
  }

  static boolean reserved(Pass pass, Candidate candidate) {
    Cluster cluster = find(pass, candidate.attempt().cluster());
    return cluster != null && cluster.state() == ClusterState.RESERVED;
  }

  /** Names what the wait for retired clusters hangs on. */
  static Report waitingForPods(Pass pass, Phase phase, Reason reason) {
    List<Cluster> leaving =
        pass.clusters.stream()
            .filter(cluster -> stateFor(pass, cluster) == ClusterState.RETIRED)
            .toList();
    for (Cluster cluster : leaving) {
      Report lost = LostNodes.waitingFor(pass, phase, pass.seen.cluster(cluster.number()).pods());
      if (lost != null) {
        return lost;
      }
      Trouble refused = pass.seen.cluster(cluster.number()).trouble();
      // Until a pass has seen it retired, a cluster's trouble is about its start.
      if (refused != null
          && cluster.state() == ClusterState.RETIRED
          && pass.before.clusters().contains(cluster)) {
        return Report.of(
            phase,
            Reason.PODS_REFUSED,
            "Baton cannot end cluster "
                + cluster.number()
                + ": "
                + Report.sentence(refused.message())
                + " Allow it to scale its StatefulSets and to delete its Jobs.");
      }
    }
    String numbers =
        leaving.stream()
            .map(cluster -> String.valueOf(cluster.number()))
            .collect(Collectors.joining(" and "));
    return Report.of(
        phase,
        reason,
        leaving.isEmpty()
            ? "The old pods have ended."
            : "Waiting for the pods of cluster " + numbers + " to end.");
  }

  static boolean hostsCurrent(Pass pass, Cluster cluster) {
    return pass.current != null && pass.current.attempt().cluster() == cluster.number();
  }

  private static ClusterState stateFor(Pass pass, Cluster cluster) {
    if (cluster.state() == ClusterState.RETIRED) {
      return ClusterState.RETIRED;
    }
    Candidate candidate = pass.candidate;
    if (candidate != null && candidate.attempt().cluster() == cluster.number()) {
      return candidate.recreate() && pass.clusters.size() > 1
          ? ClusterState.RESERVED
          : ClusterState.UP;
    }
    return wanted(pass, cluster) ? ClusterState.UP : ClusterState.RETIRED;
  }

  /**
   * A cleanly stopped cluster stays until its successor is proven: a rollback can use it, and its
   * end would take CPU from the handover.
   */
  private static boolean wanted(Pass pass, Cluster cluster) {
    Run run = pass.current;
    Candidate candidate = pass.candidate;
    if (run == null) {
      return false;
    }
    End end = run.end();
    if (hostsCurrent(pass, cluster)) {
      return end == null
          || (end.fenced()
              && candidate != null
              && candidate.checkedAt() != null
              && !candidate.recreate()
              && candidate.obstacle() == null);
    }
    if (end != null
        || run.progress().provenAt() != null
        || candidate != null
        || hostedCandidate(pass, cluster)) {
      return false;
    }
    boolean standby =
        pass.fallback != null && pass.fallback.run().attempt().cluster() == cluster.number();
    return standby || !pass.elapsed(run.launch().releasedAt(), Patience.REQUEST);
  }

  /** Whether the candidate that this pass began with was on the cluster. */
  private static boolean hostedCandidate(Pass pass, Cluster cluster) {
    Candidate candidate = pass.before.candidate();
    return candidate != null && candidate.attempt().cluster() == cluster.number();
  }

  private static boolean wasReserved(Pass pass, Candidate candidate) {
    return pass.before.clusters().stream()
        .anyMatch(
            cluster ->
                cluster.number() == candidate.attempt().cluster()
                    && cluster.state() == ClusterState.RESERVED);
  }

  private static @Nullable Cluster find(Pass pass, int number) {
    return pass.clusters.stream()
        .filter(cluster -> cluster.number() == number)
        .findFirst()
        .orElse(null);
  }
}
