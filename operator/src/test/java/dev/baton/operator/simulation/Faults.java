package dev.baton.operator.simulation;

import static dev.baton.operator.simulation.Timeline.MINUTE;
import static dev.baton.operator.simulation.Timeline.SECOND;

import dev.baton.operator.observation.PodView.Role;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Everything that goes wrong, until the history is told to calm down. */
final class Faults {
  private enum Fault {
    OPERATOR_CRASHES,
    OPERATOR_CUT_OFF,
    STATUS_FORBIDDEN,
    METADATA_REWRITTEN,
    POD_DELETED,
    PROCESS_DIES,
    JOB_MANAGER_DIES,
    TASK_MANAGER_FREEZES,
    NODE_LOST,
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

  /** What keeps the operator from learning how the step that is under way went. */
  private static final List<Fault> BLINDING =
      List.of(Fault.OPERATOR_CRASHES, Fault.OPERATOR_CUT_OFF, Fault.JOB_MANAGER_DIES);

  private static final Set<Fault> CAN_LOSE_A_JOB =
      EnumSet.of(
          Fault.OPERATOR_CUT_OFF,
          Fault.POD_DELETED,
          Fault.PROCESS_DIES,
          Fault.JOB_MANAGER_DIES,
          Fault.NODE_LOST,
          Fault.WORKLOAD_DELETED,
          Fault.WORKLOAD_SCALED_DOWN);

  boolean operatorCutOff;
  boolean statusForbidden;

  private final World world;
  private boolean calm;
  private long calmSince = Long.MAX_VALUE;

  /** Whether calls and caches misbehave. In some histories they never do. */
  private boolean flaky;

  private int ambushes;
  private boolean struck;

  /** Whether a submission has been slow, or its reply lost. */
  boolean misheard;

  /** Whether nothing ever goes wrong but the user's edits. */
  boolean editsOnly;

  Faults(World world) {
    this.world = world;
  }

  void begin() {
    editsOnly = world.time.percent(15);
    flaky = !editsOnly && world.time.percent(85);
    ambushes = (int) world.time.between(0, 6);
  }

  /** Whether a small fault that is this likely, in percent, happens here. */
  boolean now(int percent) {
    return flaky && !calm && world.time.percent(percent);
  }

  boolean crashesNow() {
    return now(10) && world.time.percent(10);
  }

  long calmSince() {
    return calmSince;
  }

  /** The windows that matter are short, so chance alone would seldom hit them. */
  void atCriticalMoment() {
    if (!calm && ambushes > 0 && world.time.percent(20)) {
      ambushes--;
      Runnable ambush = world.time.percent(40) ? this::blind : this::disturb;
      world.time.after(world.time.anyScale(1, SECOND), ambush);
    }
  }

  /** Only storage will know that the job got this far, or how it ended. */
  void maybeLoseTheWitnessesOf(FlinkJob job) {
    if (now(5)) {
      world.time.tell("fault", "a power cut takes the JobManager of {} and the operator", job);
      struck = true;
      world.reconciler.crashFor(world.time.between(MINUTE, 10 * MINUTE));
      world.time.after(0, () -> world.kubernetes.kill(job.jobManager.pod));
    }
  }

  /** Flink stores a job's result a moment after its end. */
  void maybeLoseTheResultOf(FlinkJob job) {
    if (now(15)) {
      world.time.tell("fault", "the JobManager of {} dies before it has stored the result", job);
      struck = true;
      Pod pod = job.jobManager.pod;
      world.time.after(world.time.between(0, 200), () -> world.kubernetes.kill(pod));
    }
  }

  private void blind() {
    if (!calm && !editsOnly) {
      strike(world.time.oneOf(BLINDING));
    }
  }

  /** One edit or one fault. */
  void disturb() {
    if (calm || world.kubernetes.resourceRemoved) {
      return;
    }
    if (world.time.percent(25)) {
      world.user.tendSnapshots();
    }
    if (world.time.percent(4)) {
      world.user.delete();
    } else if (world.session == null && !editsOnly && world.time.percent(3)) {
      world.user.replaceByForce();
    } else if (world.session != null && world.time.percent(25)) {
      world.session.edit();
    } else if (editsOnly || world.time.percent(45)) {
      world.user.edit();
    } else {
      strike(world.time.oneOf(FAULTS));
    }
  }

  private void strike(Fault fault) {
    world.time.tell("fault", "{}", fault);
    Kubernetes kubernetes = world.kubernetes;
    struck |= CAN_LOSE_A_JOB.contains(fault);
    switch (fault) {
      case OPERATOR_CRASHES -> world.reconciler.crash();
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
          withOneOf(
              kubernetes.pods.stream()
                  .filter(pod -> pod.role == Role.TASK_MANAGER && pod.answers())
                  .toList(),
              this::freeze);
      case NODE_LOST -> withOneOf(kubernetes.pods, this::loseNode);
      case WORKLOAD_DELETED -> withOneOf(kubernetes.workloads, kubernetes::delete);
      case WORKLOAD_SCALED_DOWN ->
          withOneOf(
              kubernetes.workloads.stream().filter(each -> each.role != Role.SUBMITTER).toList(),
              set -> kubernetes.scale(set, false));
      case REVISION_RECORD_DELETED -> {
        kubernetes.revisions.remove(world.time.oneOf(world.user.specs).program.revision());
        world.observer.childrenChanged();
      }
      case JOB_CANCELLED -> withRunningJob(FlinkJob::cancel);
      case JOB_STOPPED -> withRunningJob(FlinkJob::stopFromOutside);
      case TASK_FAILS -> withRunningJob(job -> job.taskFails("a passing error"));
      case JOB_FAILS -> withRunningJob(job -> job.giveUp("its restarts are used up"));
      case BACKPRESSURE -> withRunningJob(job -> forAWhile(on -> job.backpressured = on));
    }
  }

  private void freeze(Pod pod) {
    forAWhile(
        on -> {
          pod.frozen = on;
          if (on) {
            world.flink.cutOff(pod);
          } else {
            world.flink.wakes(pod);
          }
        });
  }

  private void loseNode(Pod pod) {
    boolean wholeCluster = world.time.percent(30);
    List<Pod> victims =
        world.kubernetes.pods.stream()
            .filter(each -> each == pod || (wholeCluster && each.cluster == pod.cluster))
            .filter(each -> each.scheduled && each.partition == 0)
            .toList();
    world.time.tell("fault", "  with {}", victims);
    world.kubernetes.loseNodeOf(victims);
    if (world.time.percent(30)) {
      world.time.after(
          world.time.anyScale(SECOND, 15 * MINUTE),
          () -> {
            world.time.tell("fault", "the node of {} is back", victims);
            victims.forEach(world.kubernetes::reconnect);
          });
    }
  }

  private <T> void withOneOf(List<T> choices, Consumer<T> fault) {
    if (!choices.isEmpty()) {
      T victim = world.time.oneOf(choices);
      world.time.tell("fault", "  hits {}", victim instanceof Workload set ? set.name : victim);
      fault.accept(victim);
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
    world.observer.pollSoon();
    world.time.after(
        world.time.anyScale(world.time.percent(30) ? 4 * MINUTE : 2 * SECOND, 10 * MINUTE),
        () -> {
          world.time.tell("fault", "an outage ends");
          fault.accept(false);
          world.observer.pollSoon();
        });
  }

  /**
   * Whether something has happened that can make a running job look lost, or take away its session.
   * Nothing else does.
   */
  boolean mayHaveCostAJobItsPlace() {
    return struck || misheard || (world.session != null && world.session.everWithdrawn);
  }

  /** No new fault begins. Outages end by themselves; lost nodes need not. */
  void stop() {
    world.time.tell("fault", "no more faults begin");
    calm = true;
    calmSince = world.time.now();
  }

  /** Whether something is still at work that can make a sound version fail. */
  boolean lingering() {
    FlinkJob job = world.flink.lastJob();
    return operatorCutOff
        || statusForbidden
        || world.volumes.unreachable
        || world.reconciler.down()
        || world.kubernetes.pods.stream().anyMatch(pod -> pod.frozen)
        || (job != null && job.backpressured);
  }
}
