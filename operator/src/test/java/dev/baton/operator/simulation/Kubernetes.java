package dev.baton.operator.simulation;

import static dev.baton.operator.simulation.Timeline.MINUTE;
import static dev.baton.operator.simulation.Timeline.SECOND;

import dev.baton.api.FlinkStateSnapshot;
import dev.baton.api.config.PolicySettings;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.operator.observation.PodView.Role;
import dev.baton.operator.observe.workload.OwnObjects;
import dev.baton.operator.render.Labels;
import dev.baton.operator.simulation.Program.Flaw;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.ResourceQuotaStatus;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetStatus;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The controllers, the scheduler and the kubelets, which act on what the API server holds. */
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

  Limit limit = Limit.NONE;
  boolean resourceRemoved;

  private final World world;
  private Resource resource;
  private boolean controllersDue;
  private boolean reportDue;
  private int serial;

  Kubernetes(World world) {
    this.world = world;
  }

  Resource resource() {
    return resource;
  }

  void store(Spec spec, FlinkDeploymentStatus status, Instant deletedAt) {
    resource = new Resource(world.namespace + "-" + world.incarnation, spec, status, deletedAt);
    status.clusters().stream()
        .filter(placement -> placement.host() != null)
        .forEach(
            placement ->
                world.hosts.put(placement.number(), SessionCluster.number(placement.host())));
    world.api.put(world.manifests.resource(World.JOB, resource.uid(), spec, status, deletedAt));
  }

  void limitTo(Limit chosen) {
    limit = chosen;
    if (limit == Limit.QUOTA) {
      // It has room for any one cluster but a TOO_BIG one.
      ResourceQuota quota = new ResourceQuota();
      quota.setMetadata(ApiServer.metadata("quota", "quota"));
      quota.setStatus(
          new ResourceQuotaStatus(Map.of("requests.memory", new Quantity("100Gi")), Map.of()));
      world.api.put(quota);
    }
  }

  /** The record of a revision of the present resource, or null. */
  ControllerRevision record(String id) {
    for (ControllerRevision record : world.api.list(ControllerRevision.class)) {
      if (ApiServer.label(record, Labels.REVISION).equals(id)
          && ApiServer.label(record, Labels.OWNER_UID).equals(resource.uid())) {
        return record;
      }
    }
    return null;
  }

  boolean hasRecord(Program program) {
    return record(world.manifests.id(program)) != null;
  }

  /** The warning events about the object with that UID. */
  List<Event> warningsAbout(String uid) {
    for (Workload workload : workloads) {
      if (workload.refused && workload.object.getMetadata().getUid().equals(uid)) {
        Event event = new Event();
        event.setMetadata(ApiServer.metadata("refusal", "refusal"));
        event.setReason("FailedCreate");
        event.setMessage("pods \"" + workload.name + "\" is forbidden: exceeded quota");
        return List.of(event);
      }
    }
    return List.of();
  }

  /**
   * Takes up a change in the API server. An object is null before its creation and after its
   * removal.
   */
  void objectChanged(HasMetadata before, HasMetadata after) {
    HasMetadata object = after != null ? after : before;
    if (after instanceof FlinkStateSnapshot snapshot) {
      world.snapshots.changed(snapshot);
    } else if (object instanceof Deployment && after == null) {
      world.apache.deploymentDeleted();
    } else if (object instanceof Job job && ApiServer.label(job, Labels.SWEEP) != null) {
      world.sweeper.jobChanged((Job) before, (Job) after);
    } else if (object instanceof StatefulSet || object instanceof Job) {
      workloadChanged(before == null ? add(after) : workload(before), after);
    }
  }

  private Workload workload(HasMetadata object) {
    return workloads.stream()
        .filter(each -> each.name.equals(ApiServer.name(object)))
        .findFirst()
        .orElseThrow();
  }

  private Workload add(HasMetadata object) {
    int cluster = OwnObjects.number(object, Labels.CLUSTER);
    Workload workload;
    if (cluster == PREDECESSOR) {
      workload = new Workload(object, cluster, Predecessor.PROGRAM, null);
    } else {
      Program program = world.manifests.program(ApiServer.label(object, Labels.REVISION));
      if (ApiServer.label(object, Labels.INSTANCE).equals(World.SESSION)) {
        workload =
            new Workload(
                object,
                SessionCluster.number(ApiServer.label(object, Labels.OWNER_UID), cluster),
                program,
                null);
      } else {
        Attempt attempt =
            world.promises.creating(
                ApiServer.name(object), cluster, OwnObjects.number(object, Labels.ATTEMPT));
        boolean keepsState =
            attempt != null && instructions(object).contains("\"keepsState\":true");
        workload =
            new Workload(
                object, cluster, keepsState ? program.withDefaultCheckpoints() : program, attempt);
      }
    }
    world.log("kubernetes", "{} is created", workload.name);
    workloads.add(workload);
    changed();
    return workload;
  }

  /** What the operator tells a submitter or, if that is yet to be written, would tell it. */
  private String instructions(HasMetadata job) {
    ConfigMap files = world.api.get(ConfigMap.class, ApiServer.name(job));
    return files != null
        ? files.getData().get("attempt.json")
        : "\"keepsState\":"
            + new PolicySettings(world.status().acceptedSettings()).policy().keepsState();
  }

  private void workloadChanged(Workload workload, HasMetadata object) {
    if (object == null) {
      world.log("kubernetes", "{} is deleted", workload.name);
      workloads.remove(workload);
      workload.replicas = 0;
      changed();
      return;
    }
    workload.object = object;
    if (object instanceof StatefulSet set && !observed(set)) {
      int replicas = set.getSpec().getReplicas();
      if (replicas != workload.replicas) {
        world.log("kubernetes", "{} is scaled to {}", workload.name, replicas);
      }
      workload.replicas = replicas;
      changed();
    }
  }

  private static boolean observed(StatefulSet set) {
    return set.getStatus() != null
        && set.getMetadata().getGeneration().equals(set.getStatus().getObservedGeneration());
  }

  /** Tells the API server how the pods stand. */
  void reportPods() {
    if (reportDue) {
      reportDue = false;
      pods.forEach(Pod::report);
    }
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

  /** Someone other than the operator scales a StatefulSet to zero. */
  void scaleDown(Workload workload) {
    StatefulSet set = Copies.of((StatefulSet) workload.object);
    set.getSpec().setReplicas(0);
    world.api.update(set);
  }

  /** The resource goes, and the garbage collector deletes what it owned. */
  void removeResource() {
    resourceRemoved = true;
    world.api.remove(world.api.get(world.jobKind(), World.JOB));
  }

  /** The operator deletes a pod, if it is still there. */
  void deletePod(String uid, boolean force) {
    Pod pod = pod(uid);
    if (pod != null && force) {
      world.reached.add(Situation.POD_FORCED);
      forceDelete(pod);
    } else if (pod != null) {
      delete(pod);
    }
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
  private void forceDelete(Pod pod) {
    remove(pod);
    world.time.after(quickly(2 * SECOND), () -> endIfReachable(pod));
  }

  /** The main container's process dies. The kubelet restarts all but a submitter. */
  void kill(Pod pod) {
    if (pod.process == null) {
      return;
    }
    stopProcess(pod);
    if (pod.role != Role.SUBMITTER) {
      world.time.after(world.time.between(SECOND, 20 * SECOND), () -> start(pod));
    }
  }

  /**
   * Cuts the pods' node off from the other nodes, the control plane or both. Its processes run on.
   */
  void cutOff(List<Pod> targets, boolean fromNodes, boolean fromControlPlane) {
    int cut = ++serial;
    for (Pod pod : targets) {
      pod.cut = cut;
      pod.partition = fromNodes ? cut : 0;
      pod.kubeletCutOff = fromControlPlane;
      world.time.after(
          NODE_TIMEOUT,
          () -> {
            pod.nodeLost |= pod.cut == cut && fromControlPlane;
            changed();
          });
      world.time.after(
          NODE_TIMEOUT + EVICTION,
          () -> {
            if (pod.cut == cut && fromControlPlane) {
              delete(pod);
            }
          });
    }
    if (fromNodes) {
      targets.forEach(world.flink::cutOff);
    }
    world.operator.answersChanged();
  }

  void reconnect(Pod pod) {
    pod.cut = 0;
    pod.kubeletCutOff = false;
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
    if (!pod.kubeletCutOff) {
      powerOff(pod);
    }
  }

  private void remove(Pod pod) {
    if (pods.remove(pod)) {
      world.log("kubernetes", "{} is gone", pod);
      pod.removeFromApi();
      pod.owner.failed = pod.role == Role.SUBMITTER;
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

  private void podsChanged() {
    world.operator.answersChanged();
    if (!reportDue) {
      reportDue = true;
      world.time.after(0, this::reportPods);
    }
  }

  private void changed() {
    podsChanged();
    if (!controllersDue) {
      controllersDue = true;
      world.time.after(quickly(SECOND), this::runControllers);
    }
  }

  private void runControllers() {
    controllersDue = false;
    for (Pod pod : pods) {
      if (pod.ordinal >= pod.owner.replicas) {
        delete(pod);
      }
    }
    for (Workload workload : workloads) {
      workload.refused = false;
      for (int ordinal = 0; ordinal < workload.replicas; ordinal++) {
        if (workload.role == Role.SUBMITTER ? !workload.madeItsPod : !hasPod(workload, ordinal)) {
          makePod(workload, ordinal);
        }
      }
      reportWorkload(workload);
    }
    pods.forEach(this::schedule);
  }

  private boolean hasPod(Workload set, int ordinal) {
    return pods.stream().anyMatch(pod -> pod.ordinal == ordinal && pod.owner.name.equals(set.name));
  }

  private void makePod(Workload workload, int ordinal) {
    workload.refused = limit == Limit.QUOTA && lacksRoom(workload);
    if (!workload.refused) {
      workload.madeItsPod = true;
      Pod pod = new Pod(world, workload, ordinal, ++serial);
      pods.add(pod);
      schedule(pod);
      changed();
    }
  }

  private void reportWorkload(Workload workload) {
    if (workload.object instanceof StatefulSet set && !observed(set)) {
      StatefulSetStatus status = new StatefulSetStatus();
      status.setObservedGeneration(set.getMetadata().getGeneration());
      world.api.edit(set, each -> each.setStatus(status));
    } else if (workload.object instanceof Job job && workload.failed && job.getStatus() == null) {
      var status = new io.fabric8.kubernetes.api.model.batch.v1.JobStatus();
      status.setFailed(1);
      world.api.edit(job, each -> each.setStatus(status));
    }
  }

  private void schedule(Pod pod) {
    if (pod.scheduled || pod.deletionDue != null) {
      return;
    }
    pod.scheduled = !lacksRoom(pod.owner);
    pod.waiting = pod.scheduled ? PodReport.State.CREATING : PodReport.State.UNSCHEDULABLE;
    podsChanged();
    if (pod.scheduled) {
      long pull = world.faults.now(5) ? world.time.between(0, 2 * MINUTE) : 0;
      world.time.after(pull + world.time.between(SECOND, 8 * SECOND), () -> start(pod));
    }
  }

  /** A null removes the annotation. */
  void annotatePod(String name, String key, String value) {
    pods.stream()
        .filter(pod -> pod.name.equals(name))
        .forEach(
            pod -> {
              pod.annotations.compute(key, (same, before) -> value);
              pod.report();
            });
  }

  private boolean lacksRoom(Workload workload) {
    return (workload.role == Role.TASK_MANAGER && workload.program.flaw() == Flaw.TOO_BIG)
        || (limit != Limit.NONE
            && workload.role != Role.SUBMITTER
            && pods.stream()
                .anyMatch(
                    pod ->
                        pod.scheduled
                            && pod.role == workload.role
                            && pod.cluster != workload.cluster));
  }

  private void start(Pod pod) {
    boolean spent = pod.role == Role.SUBMITTER && pod.starts > 0;
    if (pod.deletionDue != null
        || pod.kubeletCutOff
        || pod.process != null
        || spent
        || !pods.contains(pod)) {
      return;
    }
    if (pod.owner.program.flaw() == Flaw.BAD_IMAGE) {
      pod.waiting = PodReport.State.IMAGE_MISSING;
    } else if (pod.owner.program.flaw() == Flaw.JOB_MANAGER_CRASHES
        && pod.role == Role.JOB_MANAGER) {
      pod.waiting = PodReport.State.CRASH_LOOP;
    } else {
      pod.process = pod.uid + "/" + pod.starts++;
      pod.startedAt = world.time.instant();
      world.log("kubernetes", "{} runs", pod.process);
      world.flink.processStarted(pod);
    }
    podsChanged();
  }

  private long quickly(long most) {
    return world.time.anyScale(10, most);
  }
}
