package dev.baton.operator.frozen;

import dev.baton.api.status.ClusterState;
import dev.baton.api.status.End;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Run;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.decide.model.Decision.Children;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.PodView;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Ends a deleted resource. The deletion timestamp is its record, so every pass comes to the same
 * result even if no status can be written.
 */
final class Teardown {
  private Teardown() {}

  static Decision decide(Pass pass, Instant deletedAt) {
    pass.candidate = null;
    pass.fallback = null;
    Taking.follow(pass);
    Sweeping.callOff(pass);
    Report saving =
        pass.suspended
            ? null
            : pass.policy.savepointOnDeletion()
                ? savepoint(pass, deletedAt)
                : lastCheckpoint(pass, deletedAt);
    if (saving != null) {
      Clusters.settle(pass);
      return Conclusion.of(pass, saving, Children.WIND_DOWN);
    }
    // Ending the pods cancels the job, and Flink keeps its checkpoints.
    pass.clusters.replaceAll(cluster -> cluster.withState(ClusterState.RETIRED));
    pass.actions.clear();
    Run live = pass.live();
    if (live != null) {
      RunWatch.end(
          pass,
          live,
          Outcome.STOPPED,
          "Job " + live.attempt().jobId() + " is cancelled, since its resource is deleted.",
          null,
          false);
    }
    Clusters.forgetGone(pass);
    LostNodes.force(pass);
    Listings.publish(pass);
    Taking.publish(pass);
    Report report = Clusters.waitingForPods(pass, Phase.DELETING, Reason.DELETING);
    boolean evicting = Eviction.report(pass, Phase.DELETING, Reason.DELETING) != null;
    boolean over = !evicting && (pass.seen.noPods() || outwaited(pass));
    return Conclusion.of(pass, report, over ? Children.REMOVE : Children.WIND_DOWN);
  }

  /**
   * A resource of this name may follow, and then repeats little. The cancellation also puts the
   * job's end on record. Returns null once it is done or given up.
   */
  private static @Nullable Report lastCheckpoint(Pass pass, Instant deletedAt) {
    Run run = pass.live();
    if (run == null
        || !pass.policy.keepsState()
        || !run.storage().recorded()
        || run.progress().seenAt() == null
        || pass.cluster(run.attempt()).flink() instanceof FlinkView.Silent
        || pass.elapsed(deletedAt, Patience.CHECKPOINT_ON_DELETION.plus(Patience.REQUEST))) {
      return null;
    }
    Report step =
        RunWatch.follow(pass) && pass.live() != null
            ? Stopping.advance(pass, Objects.requireNonNull(pass.live()), true)
            : null;
    return pass.live() == null
        ? null
        : Report.of(
            Phase.DELETING, Reason.DELETING, step == null ? "Stopping the job." : step.message());
  }

  /** Returns null once the savepoint is taken or given up. */
  private static @Nullable Report savepoint(Pass pass, Instant deletedAt) {
    Run run = pass.current;
    if (run == null) {
      return null;
    }
    boolean retired =
        pass.clusters.stream().allMatch(cluster -> cluster.state() == ClusterState.RETIRED);
    if (retired) {
      return null;
    }
    boolean known = RunWatch.follow(pass);
    Run live = pass.live();
    if (live != null
        && !pass.elapsed(deletedAt, live.launch().checkpointTimeout().plus(Patience.BLIP))) {
      Report step = known ? Stopping.advance(pass, live, true) : null;
      if (pass.live() != null) {
        return Report.of(
            Phase.DELETING,
            Reason.DELETING,
            step == null ? "Stopping the job with a savepoint." : step.message());
      }
    }
    End end = Objects.requireNonNull(pass.current).end();
    String job = "Job " + run.attempt().jobId();
    if (end != null && end.savepoint() != null) {
      pass.tell("SavepointOnDeletion", job + " was deleted with the savepoint " + end.savepoint());
    } else {
      String directory = run.storage().checkpointDirectory();
      pass.warn(
          "SavepointOnDeletion",
          job
              + " could take no savepoint before its deletion."
              + (directory == null ? "" : " Its checkpoints are kept in " + directory));
    }
    return null;
  }

  /** Pods that may not be forced do not hold up the deletion. They hold up a successor instead. */
  private static boolean outwaited(Pass pass) {
    List<PodView> pods =
        pass.clusters.stream()
            .flatMap(cluster -> pass.seen.cluster(cluster.number()).pods().stream())
            .toList();
    Duration more = pass.policy.fenceTimeout().plus(Patience.REQUEST);
    return !pods.isEmpty() && pods.stream().allMatch(pod -> LostNodes.overdue(pass, pod, more));
  }
}
