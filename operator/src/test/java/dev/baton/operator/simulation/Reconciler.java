package dev.baton.operator.simulation;

import static dev.baton.operator.simulation.Timeline.MINUTE;
import static dev.baton.operator.simulation.Timeline.SECOND;

import dev.baton.api.config.PolicySettings;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.Candidate;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.decide.model.Decision.Children;
import dev.baton.operator.observation.Intent;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.observation.PodView.Role;
import java.time.Instant;
import java.util.List;

/** The operator around the real decision: observe, decide, write status, act, set the children. */
final class Reconciler {
  private static final List<Role> CLUSTER_ROLES = List.of(Role.JOB_MANAGER, Role.TASK_MANAGER);

  private final World world;
  private boolean down;
  private boolean passDue;

  /** Counts the passes. Each calls off the timer that the last one set. */
  private long passes;

  private int failures;
  int writes;

  Reconciler(World world) {
    this.world = world;
  }

  boolean down() {
    return down;
  }

  void crash() {
    crashFor(world.time.anyScale(SECOND, 10 * MINUTE));
  }

  void crashFor(long outage) {
    if (down) {
      return;
    }
    world.time.tell("fault", "the operator crashes");
    down = true;
    world.time.after(
        outage,
        () -> {
          world.time.tell("operator", "is back");
          down = false;
          world.observer.restart();
          passSoon();
        });
  }

  void passSoon() {
    if (!passDue) {
      passDue = true;
      world.time.after(
          world.time.between(1, 80),
          () -> {
            passDue = false;
            pass();
          });
    }
  }

  private void pass() {
    Resource read = world.observer.resource();
    // Every write and every confirmation is locked on the UID.
    if (down
        || read == null
        || world.kubernetes.resourceRemoved
        || !read.uid().equals(world.kubernetes.resource().uid())) {
      return;
    }
    if (world.session != null && world.session.unheardOf() && !read.status().clusters().isEmpty()) {
      return;
    }
    passes++;
    Intent intent = world.observer.intent();
    Observation seen = world.observer.observe(intent);
    Instant now = world.time.instant();
    Decision decision = world.bug.decide(intent, read.status(), seen, now);
    boolean differs = !decision.status().equals(read.status());
    if (!differs && world.time.percent(15)) {
      world.promises.checkWakeUp(intent, seen, now, decision);
    }
    if (world.bug == PlantedBug.ACTS_BEFORE_THE_STATUS_WRITE) {
      perform(read, intent, seen, decision);
    }
    if (differs ? !write(read, decision) : !isLatest(read)) {
      wakeAfter(SECOND << Math.min(failures++, 5));
      return;
    }
    failures = 0;
    perform(read, intent, seen, decision);
    if (decision.wakeAt() != null) {
      wakeAfter(decision.wakeAt().toEpochMilli() - world.time.now());
    } else if (differs && world.faults.statusForbidden) {
      // The real one has a pass every minute, and so a deletion gets its status written in the end.
      wakeAfter(MINUTE);
    }
  }

  private void wakeAfter(long delay) {
    long set = passes;
    world.time.after(
        delay,
        () -> {
          if (passes == set) {
            pass();
          }
        });
  }

  private boolean isLatest(Resource read) {
    return read.version() == world.kubernetes.resource().version()
        || world.bug == PlantedBug.WRITES_WITHOUT_THE_LOCK;
  }

  /** Returns whether the pass may go on. */
  private boolean write(Resource read, Decision decision) {
    if (dies()) {
      return false;
    }
    if (world.faults.statusForbidden) {
      return read.deletedAt() != null;
    }
    if (!isLatest(read)) {
      world.reached.add(Situation.STATUS_CONFLICT);
      return false;
    }
    Resource stored = world.kubernetes.resource();
    world.kubernetes.store(stored.spec(), decision.status(), stored.deletedAt());
    writes++;
    world.user.mayBackUp(decision.status());
    Chronicle.statusWritten(world, stored.status(), decision);
    world.promises.statusWritten(read.spec(), read.status(), decision.status());
    world.snapshotPromises.statusWritten(decision.status());
    if (decision.actions().size() > 0) {
      world.faults.atCriticalMoment();
    }
    if (world.faults.now(2)) {
      world.time.tell("fault", "the reply to that write is lost");
      world.reached.add(Situation.STATUS_REPLY_LOST);
      return false;
    }
    return true;
  }

  /** Stands before every call. */
  boolean dies() {
    if (!down && world.faults.crashesNow()) {
      world.reached.add(Situation.OPERATOR_CRASHED_MID_PASS);
      crash();
    }
    return down;
  }

  private void perform(Resource read, Intent intent, Observation seen, Decision decision) {
    for (Action action : decision.actions()) {
      if (!dies()) {
        send(action, intent, seen);
      }
    }
    if (decision.children() == Children.REMOVE && !dies()) {
      world.time.tell("operator", "drops the finalizer");
      world.kubernetes.removeResource();
    } else if (decision.children() != Children.LEAVE) {
      setChildren(read.spec(), decision.status(), decision.children() == Children.MAINTAIN);
    }
  }

  private void send(Action action, Intent intent, Observation seen) {
    Runnable arrival;
    if (action instanceof Action.ToFlink request) {
      if (seen.cluster(request.cluster()).jobManager().isEmpty() || world.faults.operatorCutOff) {
        return;
      }
      arrival = () -> world.flink.receive(request);
    } else if (action instanceof Action.ToSubmitter request) {
      Pod pod = world.kubernetes.pod(seen.submitter(request.attempt()).pod());
      if (pod == null || world.faults.operatorCutOff) {
        return;
      }
      arrival =
          () -> {
            if (pod.answers()) {
              pod.submitter.receive(request, intent.generation());
            }
          };
    } else if (action instanceof Action.ToSnapshot write) {
      world.listings.receive(write);
      return;
    } else {
      arrival = () -> deletePod(action);
    }
    world.time.tell("operator", "sends {}", action);
    int copies = world.faults.now(5) ? 0 : world.faults.now(5) ? 2 : 1;
    for (int i = 0; i < copies; i++) {
      world.time.after(world.time.between(1, world.faults.now(6) ? 45 * SECOND : 30), arrival);
    }
  }

  void deletePod(Action request) {
    if (request instanceof Action.ForceDelete force && world.kubernetes.pod(force.uid()) != null) {
      world.reached.add(Situation.POD_FORCED);
      world.kubernetes.forceDelete(world.kubernetes.pod(force.uid()));
    } else if (request instanceof Action.DeletePod delete
        && world.kubernetes.pod(delete.uid()) != null) {
      world.kubernetes.delete(world.kubernetes.pod(delete.uid()));
    }
  }

  private void setChildren(Spec spec, FlinkDeploymentStatus status, boolean mayCreate) {
    Kubernetes kubernetes = world.kubernetes;
    if (mayCreate
        && spec.valid()
        && !kubernetes.revisions.containsKey(spec.program.revision())
        && !dies()) {
      kubernetes.revisions.put(spec.program.revision(), spec);
    }
    for (Cluster cluster : status.clusters()) {
      boolean up = cluster.state() == ClusterState.UP;
      for (Role role : cluster.host() == null ? CLUSTER_ROLES : List.<Role>of()) {
        Workload set = kubernetes.workload(role, cluster.number(), -1);
        if (set == null && mayCreate && cluster.state() != ClusterState.RETIRED) {
          create(status, role, cluster.number(), cluster.revision(), null, up);
        } else if (set != null && set.up != up && (mayCreate || !up) && !dies()) {
          kubernetes.scale(set, up);
        } else if (set != null) {
          kubernetes.addSpares(set, cluster.spares());
        }
      }
    }
    if (!dies()) {
      world.sweeper.follow(status, mayCreate);
    }
    List<Attempt> submitters = Decision.submitters(status, world.time.instant());
    Candidate candidate = status.candidate();
    if (mayCreate && candidate != null && candidate.submitterPod() == null) {
      Attempt attempt = candidate.attempt();
      if (kubernetes.workload(Role.SUBMITTER, attempt.cluster(), attempt.number()) == null) {
        create(
            status, Role.SUBMITTER, attempt.cluster(), attempt.version().revision(), attempt, true);
      }
    }
    for (int i = kubernetes.workloads.size() - 1; i >= 0; i--) {
      Workload workload = kubernetes.workloads.get(i);
      boolean wanted =
          workload.attempt != null
              ? submitters.contains(workload.attempt)
              : SessionCluster.owns(workload.cluster) || Promises.records(status, workload.cluster);
      if (!wanted && !dies()) {
        kubernetes.delete(workload);
      }
    }
  }

  private void create(
      FlinkDeploymentStatus status,
      Role role,
      int cluster,
      String revision,
      Attempt attempt,
      boolean up) {
    Spec record = world.kubernetes.revisions.get(revision);
    if (record != null && !dies()) {
      Workload workload =
          new Workload(
              role,
              cluster,
              new PolicySettings(status.acceptedSettings()).policy().keepsState()
                  ? record.program.withDefaultCheckpoints()
                  : record.program,
              attempt);
      workload.up = up;
      world.promises.creating(workload);
      world.kubernetes.create(workload);
    }
  }
}
