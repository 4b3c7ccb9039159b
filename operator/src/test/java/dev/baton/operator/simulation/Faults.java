package dev.baton.operator.simulation;

import static dev.baton.operator.simulation.Timeline.MINUTE;
import static dev.baton.operator.simulation.Timeline.SECOND;

import dev.baton.operator.observation.PodView.Role;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Everything that goes wrong, until the history stops the faults. */
final class Faults {
  private enum Fault {
    OPERATOR_CRASHES,
    LEADERS_OVERLAP,
    OPERATOR_CUT_OFF,
    STATUS_FORBIDDEN,
    METADATA_REWRITTEN,
    POD_DELETED,
    PROCESS_DIES,
    JOB_MANAGER_DIES,
    TASK_MANAGER_FREEZES,
    JOB_MANAGER_FREEZES,
    NODE_LOST,
    NODE_PARTLY_CUT_OFF,
    NODE_DRAINED,
    WORKLOAD_DELETED,
    WORKLOAD_SCALED_DOWN,
    REVISION_RECORD_DELETED,
    JOB_CANCELLED,
    JOB_STOPPED,
    TASK_FAILS,
    JOB_FAILS,
    BACKPRESSURE,
    STORAGE_UNREACHABLE
  }

  private static final List<Fault> FAULTS = List.of(Fault.values());

  private static final Map<Theme, List<Fault>> FAVOURED =
      Map.of(
          Theme.TURNS, List.of(Fault.OPERATOR_CRASHES),
          Theme.LOST_NODES,
              List.of(
                  Fault.NODE_LOST,
                  Fault.NODE_LOST,
                  Fault.NODE_PARTLY_CUT_OFF,
                  Fault.NODE_DRAINED,
                  Fault.NODE_DRAINED,
                  Fault.TASK_MANAGER_FREEZES));

  /** What keeps the operator from learning how the step that is under way went. */
  private static final List<Fault> HIDING =
      List.of(Fault.OPERATOR_CRASHES, Fault.OPERATOR_CUT_OFF, Fault.JOB_MANAGER_DIES);

  private static final Set<Fault> CAN_LOSE_A_JOB =
      EnumSet.of(
          Fault.OPERATOR_CUT_OFF,
          Fault.POD_DELETED,
          Fault.PROCESS_DIES,
          Fault.JOB_MANAGER_DIES,
          Fault.JOB_MANAGER_FREEZES,
          Fault.NODE_PARTLY_CUT_OFF,
          Fault.NODE_LOST,
          Fault.WORKLOAD_DELETED,
          Fault.WORKLOAD_SCALED_DOWN);

  boolean operatorCutOff;
  boolean statusForbidden;

  private final World world;
  private final NodeFaults nodeFaults;
  private boolean stopped;
  private long stoppedAt = Long.MAX_VALUE;

  /** Whether calls and caches misbehave. In some histories they never do. */
  private boolean flaky;

  private int timedFaultsLeft;
  private boolean mayHaveLostAJob;

  /** Whether a submission has been slow, or its reply lost. */
  boolean submissionWasUnclear;

  /** Whether nothing ever goes wrong but the user's edits. */
  boolean editsOnly;

  Faults(World world) {
    this.world = world;
    nodeFaults = new NodeFaults(world);
  }

  void begin(boolean onlyEdits) {
    editsOnly = onlyEdits;
    flaky = !editsOnly && world.time.percent(85);
    timedFaultsLeft = (int) world.time.between(0, 6);
  }

  /** Whether a small fault that is this likely, in percent, happens here. */
  boolean now(int percent) {
    return flaky && !stopped && world.time.percent(percent);
  }

  /** Whether a fault happens that can inject any call to the API server. */
  boolean seldom() {
    return now(5) && world.time.percent(10);
  }

  boolean crashesNow() {
    return seldom();
  }

  /** How long a watch event, or a call that no pass waits for, is on its way. */
  long lag() {
    return now(world.theme == Theme.STALE_VIEWS ? 15 : 1)
        ? world.time.between(0, 20 * SECOND)
        : world.time.between(1, 40);
  }

  long stoppedAt() {
    return stoppedAt;
  }

  /**
   * Sometimes adds a fault or an edit right now. Such moments are too short for chance to hit them.
   */
  void atCriticalMoment() {
    if (!stopped && timedFaultsLeft > 0 && world.time.percent(20)) {
      timedFaultsLeft--;
      Runnable fault =
          world.time.percent(world.theme == Theme.STALE_VIEWS ? 10 : 40)
              ? this::hideTheOutcome
              : this::disturb;
      world.time.after(world.time.anyScale(1, SECOND), fault);
    }
  }

  /** The JobManager and the operator die together, so only storage shows how far the job got. */
  void maybeKillOperatorAndJobManager(FlinkJob job) {
    boolean favoured =
        job.ended()
            ? world.theme == Theme.BOUNDED_JOBS
            : world.theme == Theme.ROLLBACKS
                && world.kubernetes.resource() != null
                && world.status().fallback() != null;
    if (now(favoured ? 60 : 5)) {
      world.log("fault", "the JobManager of {} and the operator die together", job);
      mayHaveLostAJob = true;
      world.operator.crashFor(world.time.between(MINUTE, 10 * MINUTE));
      world.time.after(0, () -> world.kubernetes.kill(job.jobManager.pod));
    }
  }

  /**
   * A savepoint that was taken on request is the job's newest state only until its next checkpoint.
   */
  void maybeLoseTheJobAfterASavepoint() {
    if (now(world.theme == Theme.SNAPSHOTS ? 25 : 3)) {
      soon(30 * SECOND, () -> inject(Fault.JOB_MANAGER_DIES));
    }
  }

  /** Flink stores a job's result a moment after its end. */
  void maybeLoseTheResultOf(FlinkJob job) {
    if (now(30)) {
      world.log("fault", "the JobManager of {} dies before it has stored the result", job);
      mayHaveLostAJob = true;
      Pod pod = job.jobManager.pod;
      world.time.after(world.time.between(0, 200), () -> world.kubernetes.kill(pod));
    }
  }

  /** An outage that begins between main() and the search for the job's state is rare by chance. */
  void maybeLoseStorage() {
    if (world.theme == Theme.ANYTHING && now(15)) {
      inject(Fault.STORAGE_UNREACHABLE);
    }
  }

  /** Does something a moment from now, unless the faults have stopped by then. */
  void soon(long most, Runnable disturbance) {
    world.time.after(
        world.time.anyScale(100, most),
        () -> {
          if (!stopped && !world.kubernetes.resourceRemoved) {
            disturbance.run();
          }
        });
  }

  private void hideTheOutcome() {
    if (!stopped && !editsOnly) {
      inject(world.time.oneOf(HIDING));
    }
  }

  /** One edit or one fault. */
  void disturb() {
    if (stopped || world.kubernetes.resourceRemoved) {
      return;
    }
    if (world.theme == Theme.STALE_VIEWS && !editsOnly && world.time.percent(50)) {
      inject(Fault.LEADERS_OVERLAP);
    }
    if (world.time.percent(world.theme == Theme.SNAPSHOTS ? 80 : 20)) {
      world.user.changeSnapshots();
    }
    if (world.time.percent(
        world.theme == Theme.RECREATION ? 25 : world.theme == Theme.BOUNDED_JOBS ? 12 : 3)) {
      if (!editsOnly && world.time.percent(30)) {
        inject(Fault.JOB_MANAGER_DIES);
      }
      world.user.delete();
    } else if (world.session == null
        && !editsOnly
        && world.time.percent(world.theme == Theme.RECREATION ? 15 : 2)) {
      world.user.replaceByForce();
    } else if (world.session != null
        && world.time.percent(world.theme == Theme.SESSION_UPGRADES ? 55 : 15)) {
      world.session.edit();
    } else if (editsOnly
        || world.time.percent(
            world.theme == Theme.ANYTHING || world.theme == Theme.LOST_NODES ? 40 : 70)) {
      world.user.edit();
    } else {
      inject(
          world.time.oneOf(
              world.time.percent(60) ? FAVOURED.getOrDefault(world.theme, FAULTS) : FAULTS));
    }
  }

  private void inject(Fault fault) {
    world.log("fault", "{}", fault);
    Kubernetes kubernetes = world.kubernetes;
    mayHaveLostAJob |= CAN_LOSE_A_JOB.contains(fault);
    switch (fault) {
      case OPERATOR_CRASHES -> world.operator.crash();
      case LEADERS_OVERLAP -> {
        // Each leader counts upgrades by itself, so the limit holds only for one at a time.
        if (world.operator.upgradeLimit == 0) {
          world.operator.overlap();
        }
      }
      case OPERATOR_CUT_OFF -> forAWhile(on -> operatorCutOff = on);
      case STATUS_FORBIDDEN -> forAWhile(on -> statusForbidden = on);
      case STORAGE_UNREACHABLE -> forAWhile(on -> world.volumes.unreachable = on);
      case METADATA_REWRITTEN -> world.user.rewriteMetadata();
      case POD_DELETED -> withOneOf(kubernetes.pods, kubernetes::delete);
      case PROCESS_DIES -> withOneOf(kubernetes.pods, kubernetes::kill);
      case JOB_MANAGER_DIES -> {
        FlinkJob job = world.flink.lastJob();
        if (job != null) {
          kubernetes.kill(job.jobManager.pod);
        }
      }
      case TASK_MANAGER_FREEZES ->
          withOneOf(answering(Role.TASK_MANAGER), nodeFaults::freezeTaskManager);
      case JOB_MANAGER_FREEZES ->
          withOneOf(answering(Role.JOB_MANAGER), nodeFaults::freezeJobManager);
      case NODE_LOST -> withOneOf(kubernetes.pods, nodeFaults::loseNode);
      case NODE_PARTLY_CUT_OFF -> withOneOf(kubernetes.pods, nodeFaults::cutNodeOffInPart);
      case NODE_DRAINED -> withOneOf(kubernetes.pods, nodeFaults::drainNode);
      case WORKLOAD_DELETED ->
          withOneOf(kubernetes.workloads, workload -> world.api.delete(workload.object));
      case WORKLOAD_SCALED_DOWN ->
          withOneOf(
              kubernetes.workloads.stream().filter(each -> each.role != Role.SUBMITTER).toList(),
              kubernetes::scaleDown);
      case REVISION_RECORD_DELETED -> {
        ControllerRevision record =
            kubernetes.record(world.manifests.id(world.time.oneOf(world.user.specs).program));
        if (record != null) {
          world.api.delete(record);
        }
      }
      case JOB_CANCELLED -> withRunningJob(FlinkJob::cancel);
      case JOB_STOPPED -> withRunningJob(FlinkJob::stopFromOutside);
      case TASK_FAILS ->
          withRunningJob(job -> job.taskFails("java.lang.IllegalStateException: a passing error"));
      case JOB_FAILS -> withRunningJob(job -> job.giveUp("its restarts are used up"));
      case BACKPRESSURE -> withRunningJob(job -> forAWhile(on -> job.backpressured = on));
    }
  }

  private List<Pod> answering(Role role) {
    return world.kubernetes.pods.stream().filter(pod -> pod.role == role && pod.answers()).toList();
  }

  void podEvicted() {
    mayHaveLostAJob = true;
  }

  private <T> void withOneOf(List<T> choices, Consumer<T> fault) {
    if (!choices.isEmpty()) {
      T target = world.time.oneOf(choices);
      world.log("fault", "  hits {}", target instanceof Workload set ? set.name : target);
      fault.accept(target);
    }
  }

  private void withRunningJob(Consumer<FlinkJob> fault) {
    FlinkJob job = world.flink.lastJob();
    if (job != null && job.running()) {
      fault.accept(job);
    }
  }

  private void forAWhile(Consumer<Boolean> fault) {
    fault.accept(true);
    world.operator.answersChanged();
    world.time.after(
        world.time.anyScale(world.time.percent(30) ? 4 * MINUTE : 2 * SECOND, 10 * MINUTE),
        () -> {
          world.log("fault", "an outage ends");
          fault.accept(false);
          world.operator.answersChanged();
        });
  }

  /**
   * Whether something has happened that can make a running job look lost, or take away its session.
   * Nothing else does.
   */
  boolean mayHaveLostAJob() {
    return mayHaveLostAJob
        || submissionWasUnclear
        || (world.session != null && world.session.everStoppedItsJob);
  }

  /** No new fault begins. Outages end by themselves; lost nodes need not. */
  void stop() {
    world.log("fault", "no more faults begin");
    stopped = true;
    stoppedAt = world.time.now();
  }

  /** Whether something is still at work that can make a sound version fail. */
  boolean outageGoesOn() {
    FlinkJob job = world.flink.lastJob();
    return operatorCutOff
        || statusForbidden
        || world.volumes.unreachable
        || world.operator.down()
        || nodeFaults.goOn()
        || (job != null && job.backpressured);
  }
}
