package dev.baton.operator.simulation;

import static dev.baton.operator.simulation.Timeline.MINUTE;
import static dev.baton.operator.simulation.Timeline.SECOND;

import dev.baton.api.status.Attempt;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.StatusCondition;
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
    for (long left = time.between(2, 12); left > 0; left--) {
      pass(time.percent(50) ? time.anyScale(10, MINUTE) : time.anyScale(20 * SECOND, 8 * MINUTE));
      if (!world.kubernetes.resourceRemoved) {
        world.faults.disturb();
      } else if (!world.user.createAgain(true)) {
        break;
      }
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
                  || new Excuses(world).hold(faultsMayCount)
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
        world.kubernetes.pods.stream()
            .filter(pod -> !SessionCluster.owns(pod.cluster) && !world.earlier(pod.cluster))
            .toList();
    if (spec.suspended) {
      return pods.isEmpty() && status.clusters().isEmpty();
    }
    FlinkJob job = world.statePromises.last();
    if (job == null
        || !world.promises.meets(spec, job.attempt, job.reachedEndOfInput)
        || !job.program.sound()) {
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
        && world.kubernetes.pods.stream()
            .allMatch(
                pod ->
                    pod.cluster == job.jobManager.pod.cluster
                        && pod.role != Role.SUBMITTER
                        && (pod.partition == 0
                            ? pod.owner.up && pod.answers() && pod.deletionDue == null
                            : pod.role == Role.TASK_MANAGER && pod.deletionDue != null));
  }

  /** P5. Returns false if a request from the time of the faults still had an effect. */
  private boolean rests() {
    long settledAt = world.time.now();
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
    // The first checkpoint after the faults may supersede a savepoint, which takes one more sweep.
    Volumes.Saved newest = world.statePromises.newest();
    boolean checkpointIsDue = newest != null && newest.writtenAt() < settledAt;
    if (!quietFor(REST)
        && !world.spec().scheduled
        && !shared
        && !(checkpointIsDue && quietFor(REST))) {
      throw new Violation(Promise.BOUNDED, "it does not come to rest");
    }
    return true;
  }

  private boolean quietFor(long duration) {
    int writes = world.reconciler.writes;
    pass(duration);
    return world.reconciler.writes == writes && inPlace();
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

  /**
   * A person does what the conditions ask for. Those of a deleted session can only say where to
   * look.
   */
  private void removeLostNodesIfAskedTo() {
    String asked =
        world.status().conditions().stream().map(StatusCondition::message).findFirst().orElse("")
            + (world.session == null ? "" : world.session.message());
    boolean orphans = world.session != null && world.session.leftPodsBehind();
    for (Pod pod : List.copyOf(world.kubernetes.pods)) {
      if (pod.nodeLost
          && (orphans
              || asked.matches("(?s).*kubectl delete pod( \\S+)* " + pod.owner.name + " .*"))) {
        world.time.tell("user", "switches off the node of {}", pod);
        world.reached.add(Situation.POD_DELETED_BY_A_PERSON);
        world.kubernetes.powerOff(pod);
      }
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
