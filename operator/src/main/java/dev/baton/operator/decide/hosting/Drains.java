package dev.baton.operator.decide.hosting;

import dev.baton.api.status.ClusterState;
import dev.baton.api.status.Drain;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.OpenCluster;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.RetryState;
import dev.baton.operator.decide.cluster.LeavingPods;
import dev.baton.operator.decide.cluster.StartProblems;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.DrainDraft;
import dev.baton.operator.decide.job.CheckpointFailures;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Reason;
import dev.baton.operator.decide.model.Report;
import dev.baton.operator.decide.model.Summary;
import dev.baton.operator.observation.MainMethod;
import dev.baton.operator.observation.PodView;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows the drain of the nodes that a job or a session runs on. The webhook refuses the eviction
 * of its pods until they have been retired after a move, or until status lets it go ahead.
 */
public final class Drains {
  private Drains() {}

  /** Records which cluster has to move, if any. */
  public static void track(Draft draft) {
    DrainDraft drain = draft.drain();
    Optional<Integer> cluster = clusterInUse(draft);
    List<PodView> pods = cluster.map(number -> leavingPods(draft, number)).orElse(List.of());
    if (cluster.isEmpty() || pods.isEmpty()) {
      drain.clear();
      return;
    }
    boolean isNew = !drain.isOf(cluster.get());
    drain.record(
        cluster.get(),
        LeavingPods.nodes(pods),
        pods.stream().anyMatch(pod -> LeavingPods.willBeEnded(draft, pod)),
        pods.stream()
            .flatMap(pod -> LeavingPods.evictionDeadline(draft, pod).stream())
            .min(Comparator.naturalOrder())
            .orElse(null));
    if (isNew) {
      draft.inform(
          "NodeDraining",
          "The pods of cluster " + cluster.get() + " are to leave " + nodes(draft) + ".");
    }
    RetryState failure = draft.failures().move();
    if (failure != null && failure.generation() != draft.intent().generation()) {
      draft.failures().clearMove();
    }
  }

  /** Whether a new cluster is to be started now, only to leave the nodes of that one. */
  public static boolean moveIsDue(Draft draft, int cluster) {
    RetryState failure = draft.failures().move();
    return draft.drain().isOf(cluster)
        && MoveObstacles.of(draft).isEmpty()
        && (failure == null || (failure.retryAt() != null && draft.reached(failure.retryAt())));
  }

  /** Stops holding up an eviction that no move is going to make harmless. */
  public static void releaseEvictions(Draft draft) {
    if (draft.drain().exists() && !draft.drain().get().evictionsGoAhead()) {
      whyNotToWait(draft)
          .ifPresent(
              why -> {
                draft.drain().letEvictionsGoAhead();
                draft.warn(
                    "EvictionAllowed",
                    "The pods of cluster "
                        + draft.drain().get().cluster()
                        + " may be evicted from "
                        + nodes(draft)
                        + ". "
                        + why);
              });
    }
  }

  /**
   * Adds what becomes of the drain to the report of a job that runs. A move that does not succeed
   * leaves it running its spec, and so ready.
   */
  public static Summary describe(Draft draft, Goal goal, Summary summary) {
    if (!draft.drain().exists()) {
      return summary;
    }
    Report report = summary.report();
    boolean moves =
        goal instanceof Goal.BringUp start
            && start.moves()
            && !draft.candidate().hasPurpose(Purpose.RESCALE);
    boolean runs =
        draft.isSessionCluster()
            ? draft.session().serving().isPresent()
            : draft.job().isHealthy() && draft.job().run().proven();
    if (moves && runs && report.isProblem() && report.reason() != Reason.NODE_LOST) {
      String running =
          draft.isSessionCluster()
              ? "The session is running."
              : "Job " + draft.job().id() + " is running.";
      return new Summary(
          summary.phase(),
          CheckpointFailures.report(draft)
              .orElse(Report.of(Reason.RUNNING, running))
              .and(state(draft))
              .and(report.message()));
    }
    Optional<String> why =
        MoveObstacles.of(draft)
            .or(
                () ->
                    Optional.ofNullable(draft.failures().move())
                        .filter(failure -> !moves)
                        .map(RetryState::message));
    Report described = report.and(state(draft));
    return new Summary(summary.phase(), why.map(described::and).orElse(described));
  }

  /** The nodes that a new cluster's pods are to prefer; null if there are none. */
  static @Nullable List<String> preferredNodes(Draft draft) {
    List<String> renewed = draft.observed().constraints().renewedNodes();
    return draft.drain().exists() && !renewed.isEmpty() ? renewed : null;
  }

  /** The cluster that is being left stays the one in question for as long as a job may be on it. */
  private static Optional<Integer> clusterInUse(Draft draft) {
    if (draft.isSessionCluster()) {
      return draft.session().open().stream()
          .map(OpenCluster::number)
          .filter(number -> !leavingPods(draft, number).isEmpty())
          .findFirst();
    }
    if (!Hosting.of(draft).ownsPods()
        || !(draft.job().isActive() || draft.candidate().exists() || draft.job().canRollBack())
        || !draft.job().exists()) {
      return Optional.empty();
    }
    Fallback target = draft.job().rollbackTarget();
    int current = draft.job().attempt().cluster();
    int previous = target == null ? current : target.run().attempt().cluster();
    return Stream.of(previous, current)
        .filter(
            number ->
                (number == current || draft.drain().isOf(number))
                    && draft.clusters().isIn(number, ClusterState.UP))
        .filter(number -> !leavingPods(draft, number).isEmpty())
        .findFirst();
  }

  /** A submitter whose main() has nothing more to do ends by itself. */
  private static List<PodView> leavingPods(Draft draft, int cluster) {
    boolean mainRunsOn =
        draft.job().exists()
            && draft.job().launch().keepsMain()
            && MainMethod.runsOn(draft.job().run());
    return LeavingPods.among(
        draft,
        draft.observed().cluster(cluster).pods().stream()
            .filter(
                pod ->
                    pod.role() != PodView.Role.SUBMITTER
                        || (mainRunsOn && pod.uid().equals(draft.job().launch().submitterPod())))
            .toList());
  }

  private static Optional<String> whyNotToWait(Draft draft) {
    Instant deadline = draft.drain().get().deadline();
    if (deadline == null) {
      return Optional.empty();
    }
    if (draft.reached(deadline)) {
      return Optional.of("The job has not moved within spec.upgrade.drainTimeout.");
    }
    if (MoveObstacles.finishesByItself(draft)) {
      return Optional.empty();
    }
    // The wait for room is long already. Any other failure gets a second try.
    return MoveObstacles.of(draft)
        .or(
            () ->
                Optional.ofNullable(draft.failures().move())
                    .filter(
                        failure ->
                            failure.retryAt() == null
                                || failure.count() > 1
                                || StartProblems.lacksRoom(Reason.of(failure.reason())))
                    .map(RetryState::message));
  }

  private static String state(Draft draft) {
    Drain drain = draft.drain().get();
    return "Its pods are to leave "
        + nodes(draft)
        + (drain.evictionsGoAhead()
            ? ", and their eviction no longer waits for a move."
            : drain.deadline() == null
                ? "."
                : ", and their eviction waits until " + drain.deadline() + " at most.");
  }

  private static String nodes(Draft draft) {
    List<String> nodes = draft.drain().get().nodes();
    return nodes.size() == 1 ? "node " + nodes.get(0) : nodes.size() + " nodes";
  }
}
