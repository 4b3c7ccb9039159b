package dev.baton.operator.simulation;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.spec.UpgradeStrategy;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.SessionClusterRef;
import dev.baton.operator.simulation.Program.Flaw;
import dev.baton.operator.simulation.Violation.Promise;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/** The job's session: a second resource, with a user of its own. */
final class SessionCluster {

  /**
   * A session's clusters are numbered from a multiple of this, to tell them from the job's
   * assignments.
   */
  static final int BASE = 1000;

  private static final List<Flaw> FLAWS =
      List.of(Flaw.BAD_IMAGE, Flaw.JOB_MANAGER_CRASHES, Flaw.FAILS_AT_START);

  private final World world;
  private int versions;

  /** Whether its spec sets the number of TaskManagers, or its job does. */
  final boolean fixedSize;

  /** Counts the resources of this name; each has its own UID. */
  private int incarnation;

  /** Whether it has ever been deleted or recreated, which stops its job. */
  boolean everStoppedItsJob;

  private Spec spec;
  private FlinkDeploymentStatus status;
  private Instant deletedAt;

  SessionCluster(World world) {
    this.world = world;
    fixedSize = world.time.percent(50);
  }

  static boolean owns(int cluster) {
    return cluster >= BASE;
  }

  static int number(SessionClusterRef host) {
    return number(host.uid(), host.cluster());
  }

  static int number(String uid, int cluster) {
    return Integer.parseInt(uid) * BASE + cluster;
  }

  void edit() {
    Timeline time = world.time;
    // A job that cannot be stopped in time is lost with its session, which no mere edit may cause.
    if (status != null && !world.faults.editsOnly && time.percent(14)) {
      time.log("user", "deletes the session");
      everStoppedItsJob = true;
      deletedAt = Objects.requireNonNullElse(deletedAt, time.instant());
      store();
    } else {
      apply(
          time.percent(35) ? time.oneOf(FLAWS) : Flaw.NONE,
          time.percent(25) ? UpgradeStrategy.RECREATE : UpgradeStrategy.AUTO);
    }
  }

  /** Leaves a sound session in place. Returns false while an earlier one is still being deleted. */
  boolean fix() {
    if (status == null || (deletedAt == null && !spec.program.sound())) {
      apply(Flaw.NONE, UpgradeStrategy.AUTO);
    }
    return deletedAt == null;
  }

  private void apply(Flaw flaw, UpgradeStrategy strategy) {
    if (status == null) {
      incarnation++;
      status = FlinkDeploymentStatus.NEW;
      spec = new Spec();
    }
    spec = spec.next();
    spec.strategy = strategy;
    everStoppedItsJob |= strategy == UpgradeStrategy.RECREATE;
    spec.program =
        new Program("s" + versions++, flaw, Program.Kind.STREAMING, 0, Program.Volume.USUAL);

    world.log("user", "applies to the session {}", spec);
    store();
  }

  boolean recreates() {
    return spec.strategy == UpgradeStrategy.RECREATE;
  }

  /** Whether its spec is in place on one cluster. */
  boolean ready() {
    return status != null
        && status.ready()
        && status.observedGeneration() == spec.generation
        && status.clusters().size() == 1;
  }

  /** Whether it has given up on its spec, so that only another edit helps. */
  boolean givenUp() {
    return status != null
        && status.observedGeneration() == spec.generation
        && status.upgradeFailure() != null
        && status.upgradeFailure().retryAt() == null;
  }

  boolean leftPodsBehind() {
    return world.kubernetes.pods.stream()
        .anyMatch(
            pod -> owns(pod.cluster) && (status == null || pod.cluster / BASE != incarnation));
  }

  /** What its conditions say. */
  String message() {
    return status == null || status.conditions().isEmpty()
        ? ""
        : status.conditions().get(0).message();
  }

  void retry() {
    apply(Flaw.NONE, UpgradeStrategy.AUTO);
  }

  void writeStatus(FlinkDeploymentStatus written) {
    status = written;
    StatusLog.sessionWritten(world, written);
    store();
  }

  /** Its finalizer is gone. */
  void remove() {
    world.reached.add(Situation.SESSION_DELETED);
    status = null;
    deletedAt = null;
    world.api.remove(world.api.get(FlinkDeployment.class, World.SESSION));
  }

  private void store() {
    world.api.put(
        world.manifests.resource(
            World.SESSION, Integer.toString(incarnation), spec, status, deletedAt));
  }

  /** P5 for the session's own pods. */
  void checkPods() {
    int first = 0;
    int second = 0;
    for (Pod pod : world.kubernetes.pods) {
      if (status == null || pod.cluster / BASE != incarnation) {
        continue;
      }
      first = first == 0 ? pod.cluster : first;
      second = second == 0 && pod.cluster != first ? pod.cluster : second;
      if ((pod.cluster != first && pod.cluster != second)
          || status.cluster(pod.cluster % BASE).isEmpty()) {
        throw new Violation(
            Promise.BOUNDED, "the session has too many pods: " + world.kubernetes.pods);
      }
    }
  }
}
