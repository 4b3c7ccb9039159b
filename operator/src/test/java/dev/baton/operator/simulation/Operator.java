package dev.baton.operator.simulation;

import static dev.baton.operator.simulation.Timeline.MINUTE;
import static dev.baton.operator.simulation.Timeline.SECOND;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import java.util.ArrayList;
import java.util.List;

/**
 * The operator's Deployment: mostly one process, none for a while after a crash, and two when a
 * leader is slow to stop.
 */
final class Operator {
  final Timeline time;
  final PlantedBug bug;

  /** The namespaces that it watches. */
  final List<World> worlds = new ArrayList<>();

  /** The most upgrades at a time; 0 for any number. */
  final int upgradeLimit;

  /** Every drain that has cordoned nodes. */
  final List<Drain> drains = new ArrayList<>();

  private final List<OperatorProcess> processes = new ArrayList<>();

  Operator(Timeline time, PlantedBug bug, int upgradeLimit) {
    this.time = time;
    this.bug = bug;
    this.upgradeLimit = upgradeLimit;
  }

  void start() {
    processes.add(new OperatorProcess(this));
  }

  /** A new leader takes over, and the old one goes on for a while. */
  void overlap() {
    if (processes.size() == 1) {
      OperatorProcess old = processes.get(0);
      worlds.get(0).reached.add(Situation.TWO_LEADERS);
      start();
      time.after(
          time.between(SECOND, MINUTE),
          () -> {
            time.log("operator", "the old leader stops");
            processes.remove(old);
          });
    }
  }

  boolean down() {
    return processes.isEmpty();
  }

  boolean runs(OperatorProcess candidate) {
    return processes.contains(candidate);
  }

  void crash() {
    crashFor(time.anyScale(SECOND, 10 * MINUTE));
  }

  void crashFor(long outage) {
    if (down()) {
      return;
    }
    time.log("fault", "the operator crashes");
    processes.clear();
    time.after(
        outage,
        () -> {
          time.log("operator", "is back");
          if (worlds.stream().anyMatch(world -> world.turnPromises.holdsTurn())) {
            worlds.get(0).reached.add(Situation.RESTART_DURING_A_TURN);
          }
          start();
        });
  }

  World world(String namespace) {
    for (World world : worlds) {
      if (world.namespace.equals(namespace)) {
        return world;
      }
    }
    throw new AssertionError("There is no namespace " + namespace);
  }

  void watchEvent(World world, HasMetadata before, HasMetadata after, long version) {
    for (OperatorProcess process : processes) {
      process.caches(world).watchEvent(before, after, version);
    }
  }

  void nodeChanged(Node node) {
    for (OperatorProcess process : processes) {
      time.after(20, () -> process.runIfAlive(() -> process.nodes.onAdd(node)));
    }
  }

  /** Tells the timer that the next poll of a JobManager or a submitter may find something new. */
  void answersChanged() {
    for (OperatorProcess process : processes) {
      process.timer.answersChanged();
    }
  }
}
