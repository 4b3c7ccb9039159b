package dev.baton.e2e.soak;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Node;
import dev.baton.e2e.harness.Pod;
import dev.baton.e2e.harness.ThreeNodes;
import java.time.Duration;
import java.time.Instant;

/** What happens to the node of the job, or to a process on it, while an upgrade begins. */
enum NodeFault {
  DRAIN_OF_THE_JOBMANAGER("jobmanager"),
  DRAIN_OF_THE_TASKMANAGER("taskmanager"),
  FROZEN_JOBMANAGER("jobmanager"),
  FROZEN_TASKMANAGER("taskmanager"),
  CUT_FROM_THE_CONTROL_PLANE("taskmanager"),
  CUT_FROM_THE_NODES("jobmanager"),
  CUT_FROM_ALL("taskmanager");

  /** Long enough for Kubernetes to lose the node. */
  private static final Duration PARTITION = Duration.ofSeconds(60);

  final String component;

  NodeFault(String component) {
    this.component = component;
  }

  /** Returns once the fault is over, or once Baton has ended the frozen process. */
  void strike(Pod pod) {
    switch (this) {
      case DRAIN_OF_THE_JOBMANAGER, DRAIN_OF_THE_TASKMANAGER -> {
        ThreeNodes.drain(pod.node());
        ThreeNodes.uncordon(pod.node());
      }
      case FROZEN_JOBMANAGER, FROZEN_TASKMANAGER -> {
        Node.freezeJvm(pod);
        Await.until(pod + " is ended", () -> !Node.isFrozen(pod));
      }
      case CUT_FROM_THE_CONTROL_PLANE -> cut(pod.node(), "control-plane");
      case CUT_FROM_THE_NODES -> cut(pod.node(), "nodes");
      case CUT_FROM_ALL -> cut(pod.node(), "all");
    }
  }

  private static void cut(String node, String from) {
    Instant end = Instant.now().plus(PARTITION);
    ThreeNodes.cut(node, from);
    try {
      Await.until("the partition has lasted", () -> Instant.now().isAfter(end));
    } finally {
      ThreeNodes.heal(node);
    }
  }
}
