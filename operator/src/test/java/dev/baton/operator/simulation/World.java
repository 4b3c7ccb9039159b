package dev.baton.operator.simulation;

import dev.baton.api.status.FlinkDeploymentStatus;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Everything in one history. */
final class World {
  final Timeline time;
  final PlantedBug bug;
  final Set<Situation> reached = EnumSet.noneOf(Situation.class);
  final Volumes volumes = new Volumes();
  final Kubernetes kubernetes = new Kubernetes(this);
  final Flink flink = new Flink(this);
  final Observer observer = new Observer(this);
  final Reconciler reconciler = new Reconciler(this);
  final Listings listings = new Listings(this);
  final Sweeper sweeper = new Sweeper(this);
  final SnapshotPromises snapshotPromises = new SnapshotPromises(this);
  final StatePromises statePromises = new StatePromises(this);
  final Promises promises = new Promises(this);
  final User user = new User(this);
  final Faults faults = new Faults(this);

  final Setting setting;

  /** Null unless the job is a session job. */
  final SessionCluster session;

  /** Where each berth that status has ever recorded is. */
  final Map<Integer, Integer> hosts = new HashMap<>();

  /** Counts the resources of this name. */
  int incarnation;

  /** The highest number that an earlier one used. Numbers go on from there, to keep them apart. */
  int earlierNumbers;

  /** The generation with which this one was created. */
  long createdAt = 1;

  /** Whether the last resource of this name was in another Kubernetes cluster. */
  boolean moved;

  World(Timeline time, PlantedBug bug, Setting setting) {
    this.setting = setting;
    this.session = setting.session ? new SessionCluster(this) : null;
    this.time = time;
    this.bug = bug;
  }

  Spec spec() {
    return kubernetes.resource().spec();
  }

  FlinkDeploymentStatus status() {
    return kubernetes.resource().status();
  }

  /** The cluster whose JobManager answers for one of the job's. */
  int flinkCluster(int cluster) {
    return hosts.getOrDefault(cluster, cluster);
  }

  /** Whether a cluster or an attempt was an earlier resource's. */
  boolean earlier(int number) {
    return number <= earlierNumbers;
  }
}
