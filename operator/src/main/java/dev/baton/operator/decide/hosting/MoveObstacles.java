package dev.baton.operator.decide.hosting;

import dev.baton.api.config.OptionKeys;
import dev.baton.api.spec.UpgradeStrategy;
import dev.baton.api.status.Checkpointing;
import dev.baton.api.status.OpenCluster;
import dev.baton.operator.decide.cluster.LeavingPods;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.draft.SessionDraft;
import dev.baton.operator.decide.job.Durability;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.SessionRole.HostedJob;
import java.util.Optional;
import java.util.stream.Stream;

/** Says why a job or a session is better left on a node that is being drained. */
public final class MoveObstacles {
  private MoveObstacles() {}

  static Optional<String> of(Draft draft) {
    Optional<String> impossible =
        draft.isSessionCluster()
            ? ofSession(draft)
            : draft.job().isActive() ? ofJob(draft) : Optional.empty();
    // A node that is only cordoned may keep its pods, so a move must then cost next to nothing.
    return impossible.or(
        () ->
            draft.drain().isCertain()
                ? Optional.empty()
                : cost(draft).map(cost -> cost + ", so Baton waits for the eviction."));
  }

  static boolean finishesByItself(Draft draft) {
    return draft.job().isActive() && draft.job().launch().checkpointing() == Checkpointing.NEVER;
  }

  private static Optional<String> ofJob(Draft draft) {
    if (finishesByItself(draft)) {
      return Optional.of("A batch job cannot move, and is given time to finish.");
    }
    if (!draft.hasRevision(draft.job().attempt().version())) {
      return Optional.of("The record of its revision was deleted, so it cannot be started again.");
    }
    return Durability.canTakeStateAlong(draft)
        ? Optional.empty()
        : Optional.of(
            "It cannot take its state along. Set "
                + OptionKeys.CHECKPOINT_DIRECTORY
                + " to storage that all nodes reach.");
  }

  private static Optional<String> ofSession(Draft draft) {
    if (draft.policy().strategy() == UpgradeStrategy.RECREATE) {
      return Optional.of(
          "A session with the strategy Recreate is not moved, since all its jobs would pause.");
    }
    SessionDraft session = draft.session();
    int drained = draft.drain().get().cluster();
    Optional<OpenCluster> stays =
        session.open().stream()
            .filter(cluster -> !session.serves(cluster.number()))
            .filter(
                cluster ->
                    hasUnmanagedJobs(draft, cluster)
                        || jobsOn(draft, cluster.number()).anyMatch(job -> job.stuck() != null))
            .findFirst();
    if (!session.serves(drained)) {
      return stays
          .filter(cluster -> cluster.number() == drained)
          .filter(cluster -> jobsOn(draft, drained).allMatch(job -> job.stuck() != null))
          .map(cluster -> "Only jobs that cannot move are left on the session's old cluster.");
    }
    if (stays.isPresent()) {
      return Optional.of(
          "The session's old cluster stays for jobs that cannot move, and it gets no third one.");
    }
    // While its JobManager stays, a job fails over with the checkpoints in that one's memory.
    boolean jobManagerStays =
        LeavingPods.among(draft, draft.observed().cluster(drained).jobManagers()).stream()
            .noneMatch(pod -> LeavingPods.willBeEnded(draft, pod));
    return jobManagerStays && session.open().size() == 1
        ? jobWithoutDirectory(draft).map(why -> why + ".")
        : Optional.empty();
  }

  private static Stream<HostedJob> jobsOn(Draft draft, int cluster) {
    return draft.session().jobs().stream().filter(job -> job.occupies(cluster));
  }

  private static Optional<String> cost(Draft draft) {
    if (draft.policy().strategy() == UpgradeStrategy.RECREATE) {
      return Optional.of("With the strategy Recreate a move is a long pause");
    }
    SessionDraft session = draft.session();
    if (session.open().size() != 1) {
      return Optional.empty();
    }
    if (hasUnmanagedJobs(draft, session.open().get(0))) {
      return Optional.of("Jobs that no FlinkSessionJob stands for cannot move");
    }
    return jobWithoutDirectory(draft);
  }

  private static Optional<String> jobWithoutDirectory(Draft draft) {
    return draft.session().jobs().stream()
        .filter(job -> !job.canTakeStateAlong())
        .findFirst()
        .map(
            job ->
                "FlinkSessionJob " + job.name() + " has no directory that could carry its state");
  }

  /** Whether the cluster runs jobs that were submitted by hand. */
  public static boolean hasUnmanagedJobs(Draft draft, OpenCluster cluster) {
    return draft.observed().cluster(cluster.number()).flink() instanceof FlinkView.Overview overview
        && overview.runningJobs()
            > draft.session().jobs().stream()
                .filter(job -> job.isAssignedTo(cluster.number()))
                .count();
  }
}
