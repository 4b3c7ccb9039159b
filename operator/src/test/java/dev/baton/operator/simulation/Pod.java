package dev.baton.operator.simulation;

import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.PodView;
import dev.baton.operator.observation.PodView.Role;
import java.time.Instant;

/** A pod, and the process in it, which on a lost node can outlive the pod. */
final class Pod {
  final Workload owner;
  final Role role;
  final int cluster;
  final String uid;

  boolean scheduled;
  PodProblem problem;
  Instant deletionDue;
  String ended;

  /** Null while no process runs. */
  String process;

  int starts;
  Instant startedAt;

  /** Whether its process is halted, as by an endless garbage collection. */
  boolean frozen;

  /** The partition that its node is in; 0 is the one with the API server and the operator. */
  int partition;

  /** Whether Kubernetes has noticed the partition. */
  boolean nodeLost;

  /** The process that it runs or, for a TaskManager, is registered with. */
  JobManager jobManager;

  Submitter submitter;

  Pod(Workload owner, int serial) {
    this.owner = owner;
    this.role = owner.role;
    this.cluster = owner.cluster;
    this.uid = owner.name + "#" + serial;
  }

  boolean answers() {
    return process != null && partition == 0 && !frozen;
  }

  PodView view() {
    return new PodView(
        owner.name,
        uid,
        role,
        "node",
        starts > 0 ? uid : null,
        process,
        deletionDue,
        nodeLost,
        owner.highlyAvailable ? owner.name : null,
        process == null ? null : startedAt);
  }

  @Override
  public String toString() {
    return uid;
  }
}
