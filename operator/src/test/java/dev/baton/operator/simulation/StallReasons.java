package dev.baton.operator.simulation;

import dev.baton.api.spec.RestartPolicy;
import dev.baton.api.spec.UpgradeStrategy;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.RetryState;
import dev.baton.operator.simulation.Program.Flaw;
import dev.baton.operator.simulation.Program.Volume;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Checks the reason that status gives for not putting a spec in place. Whether it is true follows
 * from the specs, the jobs and the storage.
 */
final class StallReasons {
  /** These end by themselves, or once a person has done what they say. */
  private static final Set<String> TEMPORARY =
      Set.of(
          "NodeLost",
          "SessionUnavailable",
          "WaitingForRoom",
          "Preparing",
          "Checking",
          "Stopping",
          "Fencing",
          "Locating",
          "Releasing",
          "Proving",
          "Rescaling",
          "WaitingForTurn",
          "AwaitingPromotion",
          "WaitingForApache");

  private final World world;

  StallReasons(World world) {
    this.world = world;
  }

  /**
   * Whether the spec really cannot be put in place, status says so, and the last good version runs
   * if it can.
   */
  boolean areTrue(boolean faultsMayCount) {
    FlinkDeploymentStatus status = world.status();
    if (status.observedGeneration() != world.spec().generation) {
      return false;
    }
    if (status.ready()) {
      return faultsMayCount && world.session != null && moveGivenUp();
    }
    if (TEMPORARY.contains(status.reason())) {
      return false;
    }
    boolean givenUp = status.upgradeFailure() != null && status.upgradeFailure().retryAt() == null;
    boolean failed = status.reason().equals("JobFailed") && staysFailed();
    return (impossible(status.reason())
            || (faultsMayCount
                && (givenUp || failed)
                && (world.session == null
                    || world.session.ready()
                    || moveGivenUp()
                    || cannotMove())))
        && lastGoodVersionRuns();
  }

  private boolean impossible(String reason) {
    Spec spec = world.spec();
    FlinkJob last = world.statePromises.last();
    boolean cannotStop = last != null && last.program.flaw() == Flaw.NEVER_SNAPSHOTS;
    if (!spec.valid()
        || (cannotStop && reason.equals("SavepointFailed"))
        || (reason.equals("StateNotDurable") && !spec.stateless() && withoutDirectory())) {
      return true;
    }
    if (spec.suspended) {
      return false;
    }
    if (reason.equals("MigrationBlocked")) {
      return last == null
          && world.apache != null
          && world.user.askedSince(1, each -> !each.takesOver);
    }
    if (!spec.program.sound() || (noRoomForTwo() && last != null && !last.ended())) {
      return true;
    }
    boolean first = last == null || world.earlier(last.attempt.number());
    boolean named = first || world.statePromises.redeploys(spec, last);
    if ((named && !world.snapshots.offers(spec))
        || (first
            && world.moved
            && spec.resumeFromStorage == null
            && reason.equals("PredecessorMayRun"))) {
      return true;
    }
    if (!named && spec.stateless()) {
      return false;
    }
    if ((reason.equals("StorageUnreachable")
            && world
                .promises
                .tried()
                .anyMatch(program -> program.mounted() != spec.program.mounted()))
        || (cannotStop && withoutDirectory())) {
      return true;
    }
    // A release that never reached Flink may have chosen the snapshot that a spec named.
    Stream<Volumes.Saved> chosen =
        world.user.specs.stream()
            .filter(
                each ->
                    each.initialSavepointPath != null
                        && (first
                            || (each.generation >= world.statePromises.generationOf(last)
                                && world.statePromises.redeploys(each, last))))
            .map(each -> world.volumes.whole(each.initialSavepointPath));
    return !spec.lenient()
        && reason.equals("StateIncompatible")
        && Stream.concat(
                Stream.of(
                    world.statePromises.state(),
                    world.statePromises.newest(),
                    first && world.apache != null ? ApacheOperator.SAVEPOINT : null),
                chosen)
            .anyMatch(state -> state != null && state.schema() != spec.program.schema());
  }

  /** A failure to move that is not tried again waits for an edit. */
  private boolean moveGivenUp() {
    RetryState failure = world.status().tenancy().moveFailure();
    return failure != null && failure.retryAt() == null;
  }

  /** Only a new spec can move a job whose revision record has been deleted. */
  private boolean cannotMove() {
    FlinkJob last = world.statePromises.last();
    return last != null && !world.kubernetes.hasRecord(last.program);
  }

  /**
   * The old job is stopped to make room only if the spec allows it, and the new one is known to
   * fit.
   */
  private boolean noRoomForTwo() {
    FlinkJob last = world.statePromises.last();
    return world.kubernetes.limit != Kubernetes.Limit.NONE
        && (world.user.askedSince(
                world.spec().valid() ? world.spec().generation : 1,
                spec -> spec.strategy == UpgradeStrategy.HANDOVER)
            || (last != null && !knownToFit(world, world.spec().program, last.program)));
  }

  /** Baton reads no nodes, so without a quota it knows only that pods fit where as many were. */
  static boolean knownToFit(World world, Program next, Program old) {
    return world.kubernetes.hasRecord(old)
        && (world.kubernetes.limit == Kubernetes.Limit.QUOTA
            || next.taskManagers() <= old.taskManagers());
  }

  private boolean withoutDirectory() {
    return world.promises.tried().anyMatch(program -> program.volume() == Volume.NONE);
  }

  /** A job that has no checkpoints to go on from, or whose spec says so, is not run again. */
  private boolean staysFailed() {
    return world.promises.tried().anyMatch(program -> !program.periodic())
        || world.user.askedSince(
            world.spec().valid() ? world.spec().generation : 1,
            spec -> spec.restartPolicy == RestartPolicy.NEVER);
  }

  /** While a spec cannot be put in place, the last good version runs if it can. */
  private boolean lastGoodVersionRuns() {
    FlinkJob last = world.statePromises.last();
    if (last == null
        || world.earlier(last.attempt.number())
        || last.reachedEndOfInput
        || (last.running() && last.program.sound())) {
      return true;
    }
    if (!last.program.sound() && shouldBeRolledBack(last)) {
      return false;
    }
    return staysFailed()
        || withoutDirectory()
        || world.user.askedSince(world.statePromises.generationOf(last), spec -> spec.suspended)
        || world
            .promises
            .tried()
            .anyMatch(program -> !program.sound() || !world.kubernetes.hasRecord(program));
  }

  /**
   * Where nothing else has gone wrong, a version without a snapshot gives way to a good one before
   * it, and so does one that begins to fail after its first snapshots.
   */
  private boolean shouldBeRolledBack(FlinkJob failed) {
    List<FlinkJob> jobs = world.flink.jobs;
    FlinkJob good = jobs.size() < 2 ? null : jobs.get(jobs.size() - 2);
    // The old pods cannot see whether a version on other storage has completed a checkpoint.
    return good != null
        && !world.earlier(good.attempt.number())
        && world.faults.editsOnly
        && world.session == null
        && (failed.newest == null
            || (failed.program.flaw() == Flaw.CRASHES_AFTER_TWO_CHECKPOINTS
                && failed.program.schema() == good.program.schema()))
        && failed.program.volume() == Volume.USUAL
        && good.program.volume() == Volume.USUAL
        && good.program.sound()
        && good.program.kind() == Program.Kind.STREAMING
        && good.newest != null
        && world.promises.tried().allMatch(program -> program.volume() == Volume.USUAL)
        && !noRoomForTwo()
        && !world.user.askedSince(
            world.statePromises.generationOf(good),
            spec ->
                !spec.rollsBack() || spec.suspended || world.statePromises.redeploys(spec, good));
  }
}
