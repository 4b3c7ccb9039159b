package dev.baton.operator.simulation;

import static dev.baton.operator.simulation.Timeline.MINUTE;
import static dev.baton.operator.simulation.Timeline.SECOND;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.FlinkResource;
import dev.baton.api.pod.EvictionHold;
import dev.baton.api.pod.EvictionRequest;
import dev.baton.operator.render.Labels;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeSpec;
import io.fabric8.kubernetes.api.model.NodeStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Someone who drains the nodes of some pods, and the webhook that answers them. Each pod has a node
 * of its own.
 */
final class Drain {
  private final World world;
  private final List<Pod> pods;
  private final long begunAt;

  /** The pods that were evicted while a job ran in them. */
  final List<Pod> evictedInUse = new ArrayList<>();

  private boolean cordoned;

  Drain(World world, List<Pod> pods) {
    this.world = world;
    this.pods = pods;
    begunAt = world.time.now();
    world.log("fault", "the nodes of {} are drained", pods);
  }

  /** The nodes that are cordoned, as a new operator lists them. */
  Stream<Node> cordonedNodes() {
    return cordoned ? pods.stream().map(this::node) : Stream.empty();
  }

  void cordon(boolean on) {
    cordoned = on;
    if (on) {
      world.operator.drains.add(this);
    }
    pods.forEach(pod -> world.operator.nodeChanged(node(pod)));
  }

  boolean isOver() {
    return pods.stream().noneMatch(this::awaitsEviction);
  }

  /** Asks for the evictions, again and again as kubectl does. */
  void evict() {
    pods.stream().filter(this::awaitsEviction).forEach(this::evict);
    if (isOver()) {
      return;
    }
    if (world.time.now() - begunAt > 6 * MINUTE) {
      throw new Violation(
          Violation.Promise.DRAINS_END, "the drain of " + pods + " is still blocked");
    }
    world.time.after(5 * SECOND, this::evict);
  }

  private boolean awaitsEviction(Pod pod) {
    return pod.deletionDue == null && world.kubernetes.pods.contains(pod);
  }

  private void evict(Pod pod) {
    Instant now = world.time.instant();
    EvictionRequest request = EvictionRequest.after(Optional.ofNullable(pod.eviction), now);
    String name = pod.owner.podLabels.get(Labels.INSTANCE);
    Class<? extends FlinkResource> kind =
        World.JOB.equals(name) ? world.jobKind() : FlinkDeployment.class;
    FlinkResource owner = world.api.get(kind, name);
    int cluster = Integer.parseInt(pod.owner.podLabels.get(Labels.CLUSTER));
    if (owner != null
        && owner.getMetadata().getUid().equals(pod.owner.podLabels.get(Labels.OWNER_UID))
        && EvictionHold.until(owner.statusOrNew(), cluster, request, now).isPresent()) {
      world.reached.add(Situation.EVICTION_HELD);
      pod.eviction = request;
      pod.report();
      return;
    }
    world.log("fault", "{} is evicted", pod);
    FlinkJob job = world.flink.lastJob();
    if (job != null && !job.ended() && job.jobManager.pod.cluster == pod.cluster) {
      evictedInUse.add(pod);
    }
    world.faults.podEvicted();
    world.kubernetes.delete(pod);
  }

  private Node node(Pod pod) {
    Node node = new Node();
    node.setMetadata(ApiServer.metadata(pod.node(), pod.node()));
    node.getMetadata().setCreationTimestamp(Instant.EPOCH.toString());
    node.setSpec(new NodeSpec());
    node.getSpec().setUnschedulable(cordoned);
    node.setStatus(new NodeStatus());
    return node;
  }
}
