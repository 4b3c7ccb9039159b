package dev.baton.operator.decide.hosting;

import dev.baton.api.spec.UpgradeStrategy;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.Autoscaling;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.ScalingKind;
import dev.baton.operator.decide.draft.Draft;
import dev.baton.operator.decide.model.Goal.Start;
import dev.baton.operator.observation.FlinkView.KnownJob;
import dev.baton.operator.observation.NodeState;
import dev.baton.operator.observation.PodView;
import dev.baton.operator.observation.RevisionView;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * A growth of the autoscaler's may keep the job's cluster, which then only gets more TaskManagers.
 * That needs no room for two clusters, and starts fewer JVMs while the backlog grows. The job is
 * stopped and its successor released as in any handover.
 *
 * <p>A shrink cannot do so, since Flink would put tasks on the TaskManagers that are to go.
 *
 * <p>If the growth is called off, the added TaskManagers go again, with any task that has failed
 * over to them. A cluster takes at most two growths. If the job fails after one, as it may with a
 * native library, the cluster is recreated, and every later growth gets a new one.
 *
 * <p>A growth also gets a new cluster under the strategy {@code Handover}, with in-place scaling
 * turned off, after a rescale has failed, while a node is lost or drained, or if the cluster
 * started before the autoscaler was turned on.
 */
public final class KeptCluster {
  /** A job's classes can outlive it in a TaskManager, and would in time fill the metaspace. */
  private static final int MOST_JOBS = 3;

  private KeptCluster() {}

  /**
   * Whether the start can keep the cluster. Large state is staged, which takes free TaskManagers.
   */
  public static boolean suits(Draft draft, Start goal) {
    if (goal.purpose() != Purpose.RESCALE || !draft.autoscaling().isPending(ScalingKind.GROW)) {
      return false;
    }
    Autoscaling scaling = draft.autoscaling().get();
    Attempt running = draft.job().attempt();
    KnownJob job = draft.job().inFlink();
    Cluster cluster = cluster(draft);
    return Hosting.of(draft).ownsPods()
        && draft.policy().upgrading().inPlaceScaling()
        // Under Handover, the added TaskManagers could leave no room for an undo's cluster.
        && draft.policy().strategy() != UpgradeStrategy.HANDOVER
        && job != null
        && job.details().smallState()
        && scaling.failure() == null
        && !scaling.needsNewClusters()
        // Standbys and dropped candidates take numbers too, so this may count too many jobs.
        && running.number() - running.cluster() + 1 < MOST_JOBS
        && Boolean.TRUE.equals(cluster.autoscaled())
        && cluster.spares() == 0
        && wanted(draft, goal) >= present(draft, goal)
        && draft.clusterView(running).pods().stream().allMatch(KeptCluster::stays);
  }

  /** Whether the start undoes such a growth, whose TaskManagers may have taken all the room. */
  public static boolean isUndoneBy(Draft draft, Start goal) {
    Fallback target = draft.job().rollbackTarget();
    return goal.purpose() == Purpose.ROLLBACK
        && draft.job().isActive()
        && target != null
        && target.run().attempt().cluster() == draft.job().attempt().cluster();
  }

  /** Adds the TaskManagers that the candidate needs. */
  public static void grow(Draft draft, Start goal) {
    draft.candidate().growCluster(present(draft, goal), wanted(draft, goal));
  }

  /** Whether a process runs in the pod of each TaskManager, old or added. */
  public static boolean allRun(Draft draft) {
    List<PodView> pods = draft.clusterView(draft.job().attempt()).taskManagers();
    return pods.size() == grown(draft)
        && pods.stream().allMatch(pod -> pod.process() != null && pod.deletionDue() == null);
  }

  /** Whether each has also answered a heartbeat. Only then can Flink's word fence the old job. */
  public static boolean allAreHeard(Draft draft) {
    KnownJob job = draft.job().inFlink();
    Set<String> heard = job == null ? null : job.taskManagers();
    return heard != null
        && allRun(draft)
        && draft.clusterView(draft.job().attempt()).taskManagers().stream()
            .allMatch(pod -> pod.address() != null && heard.contains(pod.address()));
  }

  /**
   * The slots of the warm-up job. The old TaskManagers have less than one's worth free, so it runs
   * on every added one.
   */
  static int addedSlots(Draft draft, RevisionView revision) {
    return (grown(draft) - draft.candidate().taskManagersBefore()) * revision.slotsPerTaskManager();
  }

  private static boolean stays(PodView pod) {
    return pod.nodeState() == NodeState.IN_SERVICE && !pod.nodeLost() && pod.eviction() == null;
  }

  private static int wanted(Draft draft, Start goal) {
    return Objects.requireNonNull(draft.scaledRevision(goal.version(), goal.purpose()))
        .taskManagers();
  }

  private static int present(Draft draft, Start goal) {
    return Objects.requireNonNullElse(
        cluster(draft).taskManagers(),
        Objects.requireNonNull(draft.revision(goal.version())).taskManagers());
  }

  private static int grown(Draft draft) {
    return Objects.requireNonNull(cluster(draft).taskManagers());
  }

  private static Cluster cluster(Draft draft) {
    return draft.clusters().find(draft.job().attempt().cluster()).orElseThrow();
  }
}
