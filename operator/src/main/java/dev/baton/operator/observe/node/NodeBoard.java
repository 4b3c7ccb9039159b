package dev.baton.operator.observe.node;

import dev.baton.api.pod.PodConditions;
import dev.baton.operator.observation.InformerList;
import dev.baton.operator.observation.NodeState;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.javaoperatorsdk.operator.processing.event.source.informer.TransformingItemStore;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** What all resources know of the nodes. It wakes those that have a pod on a node that changes. */
public final class NodeBoard implements ResourceEventHandler<Node> {
  private static final int MOST_PREFERRED = 20;

  /** By then Kubernetes has deleted the node's pods itself. */
  private static final Duration DELETION_REMEMBERED = Duration.ofMinutes(10);

  private final InstantSource clock;
  private final Map<String, NodeFacts> nodes = new ConcurrentHashMap<>();
  private final Map<String, Instant> deletedAt = new ConcurrentHashMap<>();
  private final Map<String, Subscriber> subscribers = new ConcurrentHashMap<>();

  private record Subscriber(Set<String> nodes, Runnable wake) {}

  public NodeBoard(InstantSource clock) {
    this.clock = clock;
  }

  /** Returns once all nodes are known, so that a new leader calls no move off. */
  public void watch(KubernetesClient client) {
    client
        .nodes()
        .withLimit(InformerList.PAGE_SIZE)
        .runnableInformer(0)
        .itemStore(new TransformingItemStore<>(NodeBoard::trimForCache))
        .exceptionHandler((started, failure) -> true)
        .addEventHandler(this)
        .run()
        .getStore()
        .list()
        .forEach(
            node ->
                nodes.computeIfAbsent(
                    node.getMetadata().getName(),
                    name -> NodeFacts.of(node, null, clock.instant())));
  }

  /** Has to precede the reading of those pods' nodes, so that no change falls between the two. */
  public void subscribe(String uid, List<Pod> pods, Runnable wake) {
    Set<String> names =
        pods.stream()
            .map(pod -> pod.getSpec().getNodeName())
            .filter(Objects::nonNull)
            .collect(Collectors.toUnmodifiableSet());
    subscribers.put(uid, new Subscriber(names, wake));
  }

  public void leave(String uid) {
    subscribers.remove(uid);
  }

  public NodeState stateFor(Pod pod) {
    String name = pod.getSpec().getNodeName();
    if (name == null) {
      return NodeState.IN_SERVICE;
    }
    NodeFacts node = nodes.get(name);
    if (node != null) {
      return node.stateFor(pod.getSpec().getTolerations());
    }
    // A younger pod is on a new node of the same name, which the watch has yet to show.
    Instant deleted = deletedAt.get(name);
    return deleted != null
            && Instant.parse(pod.getMetadata().getCreationTimestamp())
                .isBefore(deleted.minusSeconds(1))
        ? NodeState.DELETED
        : NodeState.IN_SERVICE;
  }

  /**
   * Whether the pod was not ready yet when its node stopped answering. Kubernetes marks only ready
   * pods then, and until it notices the loss it goes on scheduling pods there.
   */
  public boolean isStranded(Pod pod) {
    String name = pod.getSpec().getNodeName();
    NodeFacts node = name == null ? null : nodes.get(name);
    return node != null && node.unreachable() && !PodConditions.holds(pod, "ContainersReady");
  }

  /** The nodes that have been added or drained later than these, the most recent first. */
  public List<String> renewedAfter(Set<String> leaving) {
    return leaving.stream()
        .map(nodes::get)
        .filter(Objects::nonNull)
        .max(Comparator.comparing(NodeFacts::renewedAt))
        .stream()
        .flatMap(
            newest ->
                nodes.entrySet().stream().filter(each -> each.getValue().isRenewedAfter(newest)))
        .sorted(
            Comparator.comparing(each -> each.getValue().renewedAt(), Comparator.reverseOrder()))
        .limit(MOST_PREFERRED)
        .map(Map.Entry::getKey)
        .toList();
  }

  @Override
  public void onAdd(Node node) {
    String name = node.getMetadata().getName();
    NodeFacts before = nodes.get(name);
    NodeFacts after = NodeFacts.of(node, before, clock.instant());
    nodes.put(name, after);
    deletedAt.remove(name);
    if (!after.equals(before)) {
      wake(name);
    }
  }

  @Override
  public void onUpdate(Node before, Node node) {
    onAdd(node);
  }

  @Override
  public void onDelete(Node node, boolean missedByTheWatch) {
    String name = node.getMetadata().getName();
    Instant now = clock.instant();
    deletedAt.values().removeIf(at -> now.isAfter(at.plus(DELETION_REMEMBERED)));
    deletedAt.put(name, now);
    nodes.remove(name);
    wake(name);
  }

  private void wake(String node) {
    subscribers.values().stream()
        .filter(each -> each.nodes().contains(node))
        .forEach(each -> each.wake().run());
  }

  private static Node trimForCache(Node node) {
    node.getMetadata().setLabels(Map.of());
    node.getMetadata().setAnnotations(Map.of());
    node.getMetadata().setManagedFields(List.of());
    node.getStatus().setImages(List.of());
    return node;
  }
}
