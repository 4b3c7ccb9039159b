package dev.baton.operator.simulation;

import dev.baton.api.pod.EvictionRequest;
import dev.baton.operator.observation.PodView.Role;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** A pod, and the process in it, which on a lost node can outlive the pod. */
final class Pod {
  final World world;
  final Workload owner;
  final Role role;
  final int cluster;
  final int ordinal;
  final String name;

  /** Also its address. */
  final String uid;

  boolean scheduled;

  /** How its container stands for as long as no process has been started. */
  PodReport.State waiting = PodReport.State.NOT_SCHEDULED;

  Instant deletionDue;

  /** Null while no process runs. */
  String process;

  int starts;
  Instant startedAt;

  /** Whether its process is halted, as by an endless garbage collection. */
  boolean frozen;

  /** The partition that its node is in; 0 is the one with the operator. */
  int partition;

  /** Numbers the cut that its node is behind; 0 while there is none. */
  int cut;

  /** Whether its kubelet is cut off from the API server. Its network may work all the same. */
  boolean kubeletCutOff;

  /** The request that the webhook has noted on it, or null. */
  EvictionRequest eviction;

  /** Those that the operator has added. */
  final Map<String, String> annotations = new HashMap<>();

  /** Whether Kubernetes has noticed that its kubelet is cut off. */
  boolean nodeLost;

  /** The process that it runs or, for a TaskManager, is registered with. */
  JobManager jobManager;

  Submitter submitter;

  private final Instant createdAt;
  private PodReport reported;

  Pod(World world, Workload owner, int ordinal, int serial) {
    this.world = world;
    this.owner = owner;
    this.ordinal = ordinal;
    role = owner.role;
    cluster = owner.cluster;
    name = owner.name + "-" + ordinal;
    uid = world.namespace + "/" + name + "#" + serial;
    createdAt = world.time.instant();
  }

  String node() {
    return PodReport.nodeOf(uid);
  }

  boolean answers() {
    return process != null && partition == 0 && !frozen;
  }

  /** Brings the API server up to date. A kubelet on a lost node tells it nothing. */
  void report() {
    PodReport.State state =
        process != null ? PodReport.State.RUNNING : starts > 0 ? PodReport.State.EXITED : waiting;
    PodReport report =
        new PodReport(
            scheduled,
            kubeletCutOff && reported != null
                ? reported.container()
                : new PodReport.Container(state, starts, startedAt, null),
            nodeLost,
            deletionDue,
            eviction,
            Map.copyOf(annotations));
    if (!report.equals(reported)) {
      reported = report;
      world.api.put(report.asPod(name, uid, createdAt, owner.podLabels, owner.object));
    }
  }

  void removeFromApi() {
    if (reported != null) {
      world.api.remove(world.api.get(io.fabric8.kubernetes.api.model.Pod.class, name));
    }
  }

  @Override
  public String toString() {
    return uid;
  }
}
