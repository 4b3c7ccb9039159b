package dev.baton.operator.simulation;

import static dev.baton.operator.simulation.Timeline.MINUTE;
import static dev.baton.operator.simulation.Timeline.SECOND;

import java.util.ArrayList;
import java.util.List;

/** What happens to nodes, and to the processes that hang on them. */
final class NodeFaults {
  private static final long LIVENESS_PROBE_FAILS = 50 * SECOND;

  private final World world;
  private final List<Drain> evictions = new ArrayList<>();
  private int endingByThemselves;

  NodeFaults(World world) {
    this.world = world;
  }

  /** Whether something goes on that has to end without a person. A lost node need not. */
  boolean goOn() {
    return endingByThemselves > 0
        || evictions.stream().anyMatch(drain -> !drain.isOver())
        || world.kubernetes.pods.stream().anyMatch(pod -> pod.frozen && pod.cut == 0);
  }

  /** Some wake up, and the others have to be replaced. */
  void freezeTaskManager(Pod pod) {
    freeze(pod);
    if (world.time.percent(60)) {
      forAWhile(
          10 * MINUTE,
          () -> {
            world.log("fault", "{} wakes", pod);
            pod.frozen = false;
            world.flink.wakes(pod);
          });
    }
  }

  void freezeJobManager(Pod pod) {
    freeze(pod);
    world.time.after(
        LIVENESS_PROBE_FAILS,
        () -> {
          if (pod.frozen) {
            world.kubernetes.kill(pod);
          }
        });
  }

  void loseNode(Pod pod) {
    List<Pod> targets = sharingItsNode(pod);
    world.kubernetes.cutOff(targets, true, true);
    if (world.time.percent(30)) {
      world.time.after(world.time.anyScale(SECOND, 15 * MINUTE), () -> reconnect(targets));
    }
  }

  void cutNodeOffInPart(Pod pod) {
    List<Pod> targets = sharingItsNode(pod);
    boolean fromNodes = world.time.percent(50);
    world.log("fault", "  from {}", fromNodes ? "the other nodes" : "the control plane");
    world.kubernetes.cutOff(targets, fromNodes, !fromNodes);
    forAWhile(15 * MINUTE, () -> reconnect(targets));
  }

  /** Baton may see only the cordon, or, where it may not read nodes, only the evictions. */
  void drainNode(Pod pod) {
    Drain drain = new Drain(world, sharingItsNode(pod));
    boolean cordons = world.time.percent(70);
    if (cordons) {
      drain.cordon(true);
      forAWhile(15 * MINUTE, () -> drain.cordon(false));
    }
    if (!cordons || world.time.percent(60)) {
      evictions.add(drain);
      drain.evict();
    }
  }

  private void freeze(Pod pod) {
    pod.frozen = true;
    world.flink.cutOff(pod);
    world.operator.answersChanged();
  }

  private void reconnect(List<Pod> targets) {
    world.log("fault", "the node of {} is back", targets);
    targets.forEach(world.kubernetes::reconnect);
  }

  private List<Pod> sharingItsNode(Pod pod) {
    boolean wholeCluster = world.time.percent(30);
    List<Pod> targets =
        world.kubernetes.pods.stream()
            .filter(each -> each == pod || (wholeCluster && each.cluster == pod.cluster))
            .filter(each -> each.scheduled && each.cut == 0)
            .toList();
    world.log("fault", "  with {}", targets);
    return targets;
  }

  private void forAWhile(long most, Runnable end) {
    endingByThemselves++;
    world.time.after(
        world.time.anyScale(world.time.percent(30) ? 4 * MINUTE : 2 * SECOND, most),
        () -> {
          endingByThemselves--;
          end.run();
        });
  }
}
