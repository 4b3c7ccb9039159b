package dev.baton.operator.simulation;

import static dev.baton.operator.simulation.Timeline.MINUTE;
import static dev.baton.operator.simulation.Timeline.SECOND;

import dev.baton.api.spec.LostNodePolicy;
import dev.baton.api.spec.RestartPolicy;
import dev.baton.api.spec.UpgradeStrategy;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Run;
import dev.baton.api.status.Version;
import dev.baton.operator.observation.PodView.Role;
import dev.baton.operator.simulation.Kubernetes.Limit;
import dev.baton.operator.simulation.Program.Flaw;
import dev.baton.operator.simulation.Violation.Promise;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** One seed's life of one resource: edits and faults, then calm, in which it has to converge. */
final class History {
  private static final long TIME_TO_CONVERGE = 90 * MINUTE;
  private static final long REST = 11 * MINUTE;
  private static final int MOST_STEPS = 100_000;
  private static final int MOST_MENDS = 3;
  private static final Set<String> STEPS =
      Set.of("Preparing", "Checking", "Stopping", "Fencing", "Locating", "Releasing", "Proving");

  private final World world;
  private final Timeline time;
  private int steps;

  private History(long seed, PlantedBug bug, StringBuilder story) {
    time = new Timeline(seed, story);
    world = new World(time, bug, Setting.of(seed));
  }

  /** Returns what the history reached, or throws the {@link Violation} that ended it. */
  static Set<Situation> run(long seed, PlantedBug bug) {
    History history = new History(seed, bug, null);
    history.live();
    return history.world.reached;
  }

  /** Runs the same history again, and tells it. */
  static String tell(long seed, PlantedBug bug) {
    StringBuilder story = new StringBuilder();
    try {
      new History(seed, bug, story).live();
    } catch (RuntimeException e) {
      story.append(e).append('\n');
    }
    return story.toString();
  }

  private void live() {
    time.tell("user", "runs the job in the setting {}", world.setting);
    world.kubernetes.limit =
        world.session != null || time.percent(70)
            ? Limit.NONE
            : time.oneOf(List.of(Limit.values()));
    time.tell("kubernetes", "the limit on pods is {}", world.kubernetes.limit);
    if (world.session == null && time.percent(8)) {
      leavePredecessorRunning();
    }
    world.faults.begin();
    world.user.create();
    if (world.session != null && time.percent(90)) {
      world.session.mend();
    }
    for (long left = time.between(2, 12); left > 0 && !world.kubernetes.resourceRemoved; left--) {
      pass(time.percent(50) ? time.anyScale(10, MINUTE) : time.anyScale(20 * SECOND, 8 * MINUTE));
      world.faults.disturb();
    }
    pass(time.anyScale(SECOND, 2 * MINUTE));
    world.faults.stop();
    await("the outages to end", () -> !world.faults.lingering());
    if (world.session != null) {
      await("the session to be there", world.session::mend);
    }
    if (world.kubernetes.resource().deletedAt() != null) {
      await("the resource to go", () -> world.kubernetes.resourceRemoved);
      if (world.session != null && world.flink.jobs.stream().anyMatch(FlinkJob::running)) {
        throw new Violation(Promise.ONE_RUN, "a job outlives its resource");
      }
    } else {
      converge();
    }
  }

  private void leavePredecessorRunning() {
    int cluster = Kubernetes.PREDECESSOR;
    Program program = new Program("r0", Flaw.NONE, Program.Kind.STREAMING, 0, Program.Volume.USUAL);
    world.kubernetes.create(new Workload(Role.JOB_MANAGER, cluster, program, null));
    world.kubernetes.create(new Workload(Role.TASK_MANAGER, cluster, program, null));
    while (world.flink.reach(cluster) == null) {
      pass(SECOND);
    }
    Attempt attempt = new Attempt(0, cluster, "old", Purpose.START, new Version("r0", null, null));
    world.flink.submit(world.flink.reach(cluster), attempt, program, null);
    pass(20 * SECOND);
  }

  /** P3. A spec that cannot be put in place has to be explained; then the user mends it. */
  private void converge() {
    boolean sessionWasReady = false;
    for (int mends = 0; ; mends++) {
      // An unsound cluster of the session is a fault for as long as the job may land on it.
      boolean faultsMayCount = mends == 0 || !sessionWasReady;
      await(
          "the spec to be in place",
          () ->
              inPlace()
                  || explained(faultsMayCount)
                  || (world.session != null && world.session.givenUp()));
      if (world.session != null && world.session.givenUp()) {
        world.session.retry();
        mends--;
        continue;
      }
      if (inPlace() && rests()) {
        world.reached.add(
            mends == 0 ? Situation.CONVERGED_UNAIDED : Situation.CONVERGED_ONCE_MENDED);
        return;
      }
      if (mends == MOST_MENDS) {
        throw new Violation(Promise.NEWEST_SPEC_WINS, "no mended spec is put in place");
      }
      sessionWasReady = world.session == null || world.session.ready();
      world.user.mend();
    }
  }

  private boolean inPlace() {
    Spec spec = world.spec();
    FlinkDeploymentStatus status = world.status();
    if (!status.ready() || status.observedGeneration() != spec.generation) {
      return false;
    }
    if (world.session != null && !world.session.ready()) {
      return false;
    }
    if (!world.snapshotPromises.settled()) {
      return false;
    }
    List<Pod> pods =
        world.kubernetes.pods.stream().filter(pod -> !SessionCluster.owns(pod.cluster)).toList();
    if (spec.suspended) {
      return pods.isEmpty() && status.clusters().isEmpty();
    }
    FlinkJob job = world.flink.lastJob();
    if (job == null || !spec.metBy(job.attempt.version()) || !job.program.sound()) {
      return false;
    }
    if (job.reachedEndOfInput) {
      return pods.isEmpty() && status.clusters().isEmpty();
    }
    boolean ends =
        job.program.kind() == Program.Kind.BOUNDED || job.program.kind() == Program.Kind.BATCH;
    return !ends
        && job.running()
        && status.clusters().size() == 1
        && status.candidate() == null
        && world.kubernetes.pods.size() == 2
        && world.kubernetes.pods.stream()
            .allMatch(pod -> pod.answers() && pod.deletionDue == null && pod.owner.up);
  }

  /** P5. Returns false if a request from the time of the faults still had an effect. */
  private boolean rests() {
    pass(3 * MINUTE);
    if (world.spec().scheduled) {
      await("a pause between two snapshots", world.snapshotPromises::settled);
    }
    if (!inPlace()) {
      return false;
    }
    world.snapshotPromises.checkTidy();
    // Files that are shared are looked at again every hour.
    boolean shared =
        world.status().retention() != null && world.status().retention().sharedAt() != null;
    int writes = world.reconciler.writes;
    pass(REST);
    if (!world.spec().scheduled && !shared && (world.reconciler.writes != writes || !inPlace())) {
      throw new Violation(Promise.BOUNDED, "it does not come to rest");
    }
    return true;
  }

  /**
   * Whether the spec really cannot be put in place, status says so, and the job is looked after.
   */
  private boolean explained(boolean faultsMayCount) {
    FlinkDeploymentStatus status = world.status();
    if (status.ready() && world.session != null && status.tenancy().moveFailure() != null) {
      // A failure to move that is not tried again waits for an edit.
      return faultsMayCount
          && status.observedGeneration() == world.spec().generation
          && status.tenancy().moveFailure().retryAt() == null;
    }
    if (status.ready()
        || status.observedGeneration() != world.spec().generation
        || STEPS.contains(status.reason())) {
      return false;
    }
    Run run = status.current();
    Program running = run == null ? null : world.user.program(run.attempt());
    boolean staysFailed =
        run != null
            && run.end() != null
            && run.end().outcome() == Outcome.FAILED
            && world.observer.intent().policy().restartPolicy() == RestartPolicy.NEVER;
    boolean givenUp = status.upgradeFailure() != null && status.upgradeFailure().retryAt() == null;
    return (impossible(run, running)
            || (faultsMayCount
                && (givenUp || staysFailed)
                && (world.session == null || world.session.ready())))
        && (run == null || staysFailed || lookedAfter(status, run, running));
  }

  private boolean impossible(Run run, Program running) {
    Spec spec = world.spec();
    boolean cannotStop = running != null && running.flaw() == Flaw.NEVER_SNAPSHOTS;
    if (!spec.valid() || (cannotStop && world.status().reason().equals("SavepointFailed"))) {
      return true;
    }
    if (spec.suspended) {
      return false;
    }
    if (!spec.program.sound() || (noRoomForTwo() && run != null && run.end() == null)) {
      return true;
    }
    boolean redeploys = run != null && spec.redeploys(run.attempt().version());
    if (redeploys && !world.listings.offers(spec)) {
      return true;
    }
    if (run != null && !redeploys && spec.stateless()) {
      return false;
    }
    if (run != null && !redeploys && running.mounted() != spec.program.mounted()) {
      return true;
    }
    if (cannotStop && running.volume() == Program.Volume.NONE) {
      return true;
    }
    Volumes.Saved state = world.user.stateOf(redeploys ? null : run, spec.program);
    return state != null && state.schema() != spec.program.schema() && !spec.allowNonRestoredState;
  }

  private boolean noRoomForTwo() {
    return world.kubernetes.limit != Limit.NONE
        && world.observer.intent().policy().strategy() == UpgradeStrategy.HANDOVER;
  }

  /** While a spec cannot be put in place, the last good version runs if it can. */
  private boolean lookedAfter(FlinkDeploymentStatus status, Run run, Program running) {
    if (status.suspended() || !world.kubernetes.revisions.containsKey(running.revision())) {
      return true;
    }
    if (!running.sound()) {
      Fallback fallback = status.fallback();
      Program good = fallback == null ? null : world.user.program(fallback.run().attempt());
      // Pods with other storage cannot make sure that the failed version took no checkpoint.
      return good == null
          || noRoomForTwo()
          || good.mounted() != running.mounted()
          || !world.kubernetes.revisions.containsKey(good.revision());
    }
    FlinkJob job = world.flink.lastJob();
    return job != null
        && job.attempt.equals(run.attempt())
        && (job.running() || job.reachedEndOfInput);
  }

  private void await(String what, BooleanSupplier done) {
    long start = time.now();
    while (!done.getAsBoolean()) {
      if (time.now() - start > TIME_TO_CONVERGE) {
        throw new Violation(Promise.NEWEST_SPEC_WINS, "waited in vain for " + what);
      }
      pass(10 * SECOND);
      if (time.now() - start > 15 * MINUTE) {
        removeLostNodesIfAskedTo();
      }
    }
  }

  /** Under lostNodePolicy Wait that is a person's job, and the conditions ask for it. */
  private void removeLostNodesIfAskedTo() {
    // Nobody forces out the pods that a session has left behind under Wait.
    boolean orphans = world.session != null && world.session.leftPodsBehind();
    if ((orphans || world.observer.intent().policy().lostNodePolicy() == LostNodePolicy.WAIT)
        && (world.kubernetes.resource().deletedAt() == null || world.session != null)) {
      List<Pod> lost = world.kubernetes.pods.stream().filter(pod -> pod.nodeLost).toList();
      lost.forEach(world.kubernetes::powerOff);
    }
  }

  private void pass(long duration) {
    long until = time.now() + duration;
    while (time.step(until)) {
      if (world.kubernetes.resource() != null) {
        world.promises.checkPods();
      }
      if (world.session != null) {
        world.session.checkPods();
      }
      if (++steps > MOST_STEPS) {
        throw new Violation(Promise.BOUNDED, "it spins");
      }
    }
  }
}
