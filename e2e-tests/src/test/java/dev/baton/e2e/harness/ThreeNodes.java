package dev.baton.e2e.harness;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Gives an {@code @Isolated} class three nodes, with Baton on the first, and removes those that it
 * added. Register it before the {@link Sandbox}, which then closes first.
 */
public final class ThreeNodes implements BeforeAllCallback, AfterAllCallback {
  public static final String SECOND = "lab-2";
  public static final String THIRD = "lab-3";
  public static final List<String> ALL = List.of(Node.NAME, SECOND, THIRD);
  public static final List<String> PARTITIONS = List.of("control-plane", "nodes", "all");

  private static final String ALL_IMAGES = "";

  private final String images;
  private List<String> added = List.of();

  /** Each node has every image. */
  public ThreeNodes() {
    images = ALL_IMAGES;
  }

  /** A new node gets only Baton's image and that test job's, since copying all takes minutes. */
  public ThreeNodes(Flink flink) {
    images = "/baton:|/test-job:" + flink.line();
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    added = missing();
    addMissing(images);
    emptyAllButTheFirst();
  }

  @Override
  public void afterAll(ExtensionContext context) {
    if (!added.containsAll(missing())) {
      addMissing(ALL_IMAGES);
    }
    emptyAllButTheFirst();
    added.stream().filter(ThreeNodes::exists).forEach(ThreeNodes::remove);
  }

  /** As an administrator would. It fails unless every pod has gone. */
  public static void drain(String node) {
    Cluster.kubectl(
        "drain", node, "--delete-emptydir-data", "--timeout=" + Await.PATIENCE.toSeconds() + "s");
  }

  public static void uncordon(String node) {
    Cluster.kubectl("uncordon", node);
  }

  /** Cuts a node off in one of the {@link #PARTITIONS}. */
  public static void cut(String node, String from) {
    Cluster.script("node", "cut", node, from).require();
  }

  public static void heal(String node) {
    if (exists(node)) {
      Cluster.script("node", "heal", node).require();
      uncordon(node);
      Await.until(
          node + " takes pods",
          () -> Cluster.get("/api/v1/nodes/" + node).at("/spec/taints").isEmpty());
    }
  }

  /** Cuts its power, and deletes it. */
  public static void remove(String node) {
    Cluster.script("node", "remove", node).require();
  }

  public static boolean isLost(String node) {
    return Cluster.get("/api/v1/nodes/" + node)
        .at("/spec/taints")
        .findValuesAsText("key")
        .contains("node.kubernetes.io/unreachable");
  }

  private static boolean exists(String node) {
    return !Cluster.get("/api/v1/nodes/" + node).isMissingNode();
  }

  private static List<String> missing() {
    return ALL.stream().filter(name -> !exists(name)).toList();
  }

  private static void addMissing(String images) {
    while (!missing().isEmpty()) {
      Cluster.script("node", "add", images).require();
    }
  }

  private static void emptyAllButTheFirst() {
    uncordon(Node.NAME);
    List<String> others = Stream.of(SECOND, THIRD).filter(ThreeNodes::exists).toList();
    others.forEach(node -> Cluster.kubectl("cordon", node));
    others.forEach(ThreeNodes::drain);
    Release.kubectl("rollout", "status", "deployment");
    Operator.leader();
    others.forEach(ThreeNodes::uncordon);
  }
}
