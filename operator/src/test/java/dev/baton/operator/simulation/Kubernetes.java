package dev.baton.operator.simulation;

import static dev.baton.operator.simulation.Timeline.MINUTE;
import static dev.baton.operator.simulation.Timeline.SECOND;

import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.PodView.Role;
import dev.baton.operator.simulation.Program.Flaw;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The API server, the controllers, the scheduler and the kubelets. */
final class Kubernetes {
  /** The cluster number that stands for an earlier resource of the same name. */
  static final int PREDECESSOR = 0;

  private static final long GRACE = 30 * SECOND;
  private static final long NODE_TIMEOUT = 40 * SECOND;
  private static final long EVICTION = 5 * MINUTE;

  /** What limits the namespace to one cluster and its submitters, if anything. */
  enum Limit {
    NONE,
    QUOTA,
    CAPACITY
  }

  final List<Workload> workloads = new ArrayList<>();
  final List<Pod> pods = new ArrayList<>();

  /** The revision records, each with the spec that it was first seen in. */
  final Map<String, Spec> revisions = new HashMap<>();

  Limit limit = Limit.NONE;
  boolean resourceRemoved;

  private final World world;
  private Resource resource;
  private boolean controllersDue;
  private int serial;

  Kubernetes(World world) {
    this.world = world;
  }

  Resource resource() {
    return resource;
  }

  void store(Spec spec, FlinkDeploymentStatus status, Instant deletedAt) {
    resource = new Resource("uid-" + world.incarnation, ++serial, spec, status, deletedAt);
    status.clusters().stream()
        .filter(placement -> placement.host() != null)
        .forEach(
            placement ->
                world.hosts.put(placement.number(), SessionCluster.number(placement.host())));
    world.observer.resourceChanged(resource);
  }

  Workload workload(Role role, int cluster, int attempt) {
    for (Workload each : workloads) {
      if (each.role == role && each.cluster == cluster && each.attemptNumber() == attempt) {
        return each;
      }
    }
    return null;
  }

  /** The cluster's JobManager or TaskManager pod, or null. */
  Pod pod(Role role, int cluster) {
    for (Pod pod : pods) {
      if (pod.role == role && pod.cluster == cluster) {
        return pod;
      }
    }
    return null;
  }

  List<Pod> pods(Role role, int cluster) {
    List<Pod> found = new ArrayList<>(2);
    for (Pod pod : pods) {
      if (pod.role == role && pod.cluster == cluster) {
        found.add(pod);
      }
    }
    return found;
  }

  Pod pod(String uid) {
    for (Pod pod : pods) {
      if (pod.uid.equals(uid)) {
        return pod;
      }
    }
    return null;
  }

  /** Whether the cluster has no pod, and nothing that could make one. */
  boolean gone(int cluster) {
    for (Pod pod : pods) {
      if (pod.cluster == cluster) {
        return false;
      }
    }
    for (Workload workload : workloads) {
      if (workload.cluster == cluster && workload.up) {
        return false;
      }
    }
    return true;
  }

  void create(Workload workload) {
    world.time.tell("kubernetes", "{} is created{}", workload.name, workload.up ? "" : " empty");
    workload.highlyAvailable =
        world.setting.highAvailability
            && workload.role == Role.JOB_MANAGER
            && workload.cluster != PREDECESSOR;
    workloads.add(workload);
    changed();
  }

  void scale(Workload workload, boolean up) {
    world.time.tell("kubernetes", "{} is scaled {}", workload.name, up ? "up" : "to zero");
    workload.up = up;
    changed();
  }

  void addSpares(Workload workload, int spares) {
    if (workload.role == Role.TASK_MANAGER && workload.replicas != 1 + spares) {
      world.reached.add(Situation.TASK_MANAGER_ADDED);
      workload.replicas = 1 + spares;
      changed();
    }
  }

  /** The resource has gone, and the garbage collector deletes what it owned. */
  void removeResource() {
    world.sweeper.follow(FlinkDeploymentStatus.NEW, false);
    List.copyOf(workloads).stream()
        .filter(workload -> !SessionCluster.owns(workload.cluster))
        .forEach(this::delete);
    if (world.session != null) {
      world.session.passSoon();
    }
    resourceRemoved = true;
  }

  void delete(Workload workload) {
    workloads.remove(workload);
    workload.up = false;
    changed();
  }

  void delete(Pod pod) {
    if (pod.deletionDue != null) {
      return;
    }
    pod.deletionDue = world.time.instant().plusMillis(GRACE);
    changed();
    // Some pods take their whole grace period, as with a sidecar that never exits.
    long ending = !pod.scheduled ? 1 : world.time.percent(15) ? GRACE : quickly(5 * SECOND);
    world.time.after(ending, () -> endIfReachable(pod));
  }

  /** Removes the pod from the API, which does nothing to its process. */
  void forceDelete(Pod pod) {
    remove(pod);
    world.time.after(quickly(2 * SECOND), () -> endIfReachable(pod));
  }

  /** The main container's process dies. The kubelet restarts all but a submitter. */
  void kill(Pod pod) {
    if (pod.process == null) {
      return;
    }
    stopProcess(pod);
    if (pod.role == Role.SUBMITTER) {
      pod.ended = "exit code 137";
    } else {
      world.time.after(world.time.between(SECOND, 20 * SECOND), () -> start(pod));
    }
  }

  /** Cuts the pods' node off from the rest. Its processes run on. */
  void loseNodeOf(List<Pod> victims) {
    int partition = ++serial;
    for (Pod pod : victims) {
      pod.partition = partition;
      world.time.after(
          NODE_TIMEOUT,
          () -> {
            pod.nodeLost = pod.partition == partition;
            changed();
          });
      world.time.after(
          NODE_TIMEOUT + EVICTION,
          () -> {
            if (pod.partition == partition) {
              delete(pod);
            }
          });
    }
    victims.forEach(world.flink::cutOff);
    world.observer.pollSoon();
  }

  void reconnect(Pod pod) {
    pod.partition = 0;
    pod.nodeLost = false;
    if (pod.deletionDue != null || !pods.contains(pod)) {
      world.time.after(quickly(5 * SECOND), () -> endIfReachable(pod));
    } else if (pod.process == null) {
      start(pod);
    }
    world.flink.wakes(pod);
    changed();
  }

  /** A person switches the pod's node off, and deletes it. */
  void powerOff(Pod pod) {
    stopProcess(pod);
    remove(pod);
  }

  private void endIfReachable(Pod pod) {
    if (pod.partition == 0) {
      powerOff(pod);
    }
  }

  private void remove(Pod pod) {
    if (pods.remove(pod)) {
      world.time.tell("kubernetes", "{} is gone", pod);
      if (pod.role == Role.SUBMITTER) {
        pod.owner.ended = "its Job has failed";
      }
      changed();
    }
  }

  private void stopProcess(Pod pod) {
    if (pod.process != null) {
      pod.process = null;
      pod.frozen = false;
      world.flink.processEnded(pod);
      changed();
    }
  }

  private void changed() {
    world.observer.childrenChanged();
    if (!controllersDue) {
      controllersDue = true;
      world.time.after(quickly(SECOND), this::runControllers);
    }
  }

  private void runControllers() {
    controllersDue = false;
    for (Pod pod : pods) {
      if (!pod.owner.up) {
        delete(pod);
      }
    }
    for (Workload workload : workloads) {
      boolean wantsPod =
          workload.role == Role.SUBMITTER
              ? !workload.madeItsPod
              : workload.up && pods(workload.role, workload.cluster).size() < workload.replicas;
      PodProblem refusal =
          wantsPod && limit == Limit.QUOTA ? lackOfRoom(workload, PodProblem.Kind.REFUSED) : null;
      if (!Objects.equals(refusal, workload.refusal)) {
        workload.refusal = refusal;
        changed();
      }
      if (wantsPod && refusal == null) {
        workload.madeItsPod = true;
        Pod pod = new Pod(workload, ++serial);
        pods.add(pod);
        schedule(pod);
        changed();
      }
    }
    pods.forEach(this::schedule);
  }

  private void schedule(Pod pod) {
    if (pod.scheduled || pod.deletionDue != null) {
      return;
    }
    PodProblem problem = lackOfRoom(pod.owner, PodProblem.Kind.UNSCHEDULABLE);
    if (!Objects.equals(problem, pod.problem)) {
      pod.problem = problem;
      changed();
    }
    if (problem == null) {
      pod.scheduled = true;
      long pull = world.faults.now(5) ? world.time.between(0, 2 * MINUTE) : 0;
      world.time.after(pull + world.time.between(SECOND, 8 * SECOND), () -> start(pod));
    }
  }

  private PodProblem lackOfRoom(Workload workload, PodProblem.Kind kind) {
    if (workload.role == Role.TASK_MANAGER && workload.program.flaw() == Flaw.TOO_BIG) {
      return new PodProblem(kind, "400Gi is too much", false);
    }
    if (limit != Limit.NONE && workload.role != Role.SUBMITTER) {
      for (Pod pod : pods) {
        if (pod.scheduled && pod.role == workload.role && pod.cluster != workload.cluster) {
          return new PodProblem(kind, "there is no room", workload.program.flaw() != Flaw.TOO_BIG);
        }
      }
    }
    return null;
  }

  private void start(Pod pod) {
    boolean spent = pod.role == Role.SUBMITTER && pod.starts > 0;
    if (pod.deletionDue != null
        || pod.partition != 0
        || pod.process != null
        || spent
        || !pods.contains(pod)) {
      return;
    }
    if (pod.owner.program.flaw() == Flaw.BAD_IMAGE) {
      pod.problem = new PodProblem(PodProblem.Kind.IMAGE, "no such image", false);
    } else if (pod.owner.program.flaw() == Flaw.JOB_MANAGER_CRASHES
        && pod.role == Role.JOB_MANAGER) {
      pod.problem = new PodProblem(PodProblem.Kind.NOT_STARTING, "it keeps exiting", false);
    } else {
      pod.process = pod.uid + "/" + pod.starts++;
      pod.startedAt = world.time.instant();
      world.time.tell("kubernetes", "{} runs", pod.process);
      world.flink.processStarted(pod);
    }
    world.observer.childrenChanged();
  }

  private long quickly(long most) {
    return world.time.anyScale(10, most);
  }
}
