package dev.baton.operator.decide;

import dev.baton.api.spec.CleanupAction;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.End;
import dev.baton.api.status.Run;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.PodProblem;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says which clusters have pods. Retiring one and seeing it gone is the fence of last resort. */
final class Clusters {
  private Clusters() {}

  /** Step 5 for a run that did not end cleanly, and the end of every other cluster. */
  static void forgetGone(Pass pass) {
    // A berth has no pod that runs the job, so its end alone is no fence.
    boolean mayRunOnHost = Eviction.advance(pass);
    pass.clusters.removeIf(
        cluster ->
            cluster.state() == ClusterState.RETIRED
                && pass.seen.cluster(cluster.number()).gone()
                && !(mayRunOnHost && hostsCurrent(pass, cluster)));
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
    Run run = pass.current;
    if (run != null
        && run.end() != null
        && Cleanup.after(pass, run, run.end()) == CleanupAction.DELETE_TASK_MANAGER) {
      change(pass, run.attempt().cluster(), cluster -> cluster.withTaskManagers(0));
    }
    Candidate candidate = pass.candidate;
    if (candidate != null && wasReserved(pass, candidate) && !reserved(pass, candidate)) {
      pass.candidate = candidate.withWaitingSince(pass.now);
    }
    LostNodes.force(pass);
  }

  static void change(Pass pass, int number, UnaryOperator<Cluster> change) {
    pass.clusters.replaceAll(
        cluster -> cluster.number() == number ? change.apply(cluster) : cluster);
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
    return cluster != null
            && cluster.state() == ClusterState.UP
            && !hostedCandidate(pass, cluster)
            && Berths.open(pass, cluster)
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
    Report evicting = Eviction.report(pass, phase, reason);
    if (evicting != null
        && (evicting.stalled()
            || leaving.stream()
                .allMatch(cluster -> LostNodes.waitingFor(pass, phase, cluster) == null))) {
      return evicting;
    }
    for (Cluster cluster : leaving) {
      Report lost = LostNodes.waitingFor(pass, phase, cluster);
      if (lost != null) {
        return lost;
      }
      PodProblem refused = pass.seen.cluster(cluster.number()).problem();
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
    if (pass.session != null) {
      return cluster.state();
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
          || aboutToBeFenced(pass, run, end)
          || (Cleanup.after(pass, run, end) != CleanupAction.DELETE_CLUSTER
              && Berths.open(pass, cluster))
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

  /** With high availability, Flink stores a job's result a moment after the job has ended. */
  private static boolean aboutToBeFenced(Pass pass, Run run, End end) {
    FlinkView.KnownJob job = pass.job(run);
    return !end.fenced()
        && job != null
        && job.details().rerunnable()
        && !pass.elapsed(end.at(), Patience.BLIP);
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

  static @Nullable Cluster find(Pass pass, int number) {
    return pass.clusters.stream()
        .filter(cluster -> cluster.number() == number)
        .findFirst()
        .orElse(null);
  }

  /** A failover is left to Flink, but only while there is hope of a JobManager to do it. */
  static boolean leaderless(Pass pass, ClusterView cluster) {
    // A deletion makes nothing anew, and a namespace that is being deleted takes no pod.
    boolean hopeless =
        pass.intent.deletedAt() != null
            && cluster.host() == null
            && cluster.jobManagers().isEmpty();
    return cluster.jobManagerProcess() == null
        && cluster.flink() instanceof FlinkView.Silent silent
        && pass.elapsed(
            silent.since(),
            hopeless
                ? Patience.BLIP
                : Patience.longer(pass.policy.readinessTimeout(), Patience.START));
  }
}
