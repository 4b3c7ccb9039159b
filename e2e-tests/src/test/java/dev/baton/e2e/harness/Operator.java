package dev.baton.e2e.harness;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;

/**
 * The operator that {@code dev/install} installed. All tests share it, so a class that changes it,
 * or reads a count that other tests' jobs add to, is {@code @Isolated}.
 */
public final class Operator {
  public static final String NAMESPACE = "baton-system";

  /** The name of its Deployment, service account, ClusterRole and lease. */
  public static final String NAME = "baton-operator";

  private static final String SELECTOR = "app.kubernetes.io/component=operator";

  private Operator() {}

  public static List<Pod> pods() {
    return Pod.list(NAMESPACE, SELECTOR);
  }

  /** The live pod that holds the lease. */
  public static Pod leader() {
    return Await.present("a leader", Operator::findLeader);
  }

  private static Optional<Pod> findLeader() {
    String holder =
        Cluster.get("/apis/coordination.k8s.io/v1/namespaces/" + NAMESPACE + "/leases/" + NAME)
            .at("/spec/holderIdentity")
            .asText();
    return pods().stream()
        .filter(pod -> holder.contains(pod.name()) && pod.isReady() && !pod.isTerminating())
        .findFirst();
  }

  /** Waits until that many run. It goes around Helm, so scale back afterwards. */
  public static void scale(int replicas) {
    Cluster.kubectl("-n", NAMESPACE, "scale", "deployment", NAME, "--replicas=" + replicas);
    Await.until(
        replicas + " operator pods",
        () -> {
          List<Pod> pods = pods();
          return pods.size() == replicas
              && pods.stream().allMatch(pod -> pod.isReady() && !pod.isTerminating());
        });
  }

  /** Returns to the chart's replicas, which later tests expect. */
  public static void start() {
    scale(2);
  }

  public static void restart() {
    scale(0);
    start();
    leader();
  }

  /** How many passes the leader has made, over all resources. */
  public static long reconciles() {
    return (long)
        Cluster.curl("http://" + leader().ip() + ":8080/metrics")
            .require()
            .lines()
            .filter(line -> line.matches("baton_reconciles_total[{ ].*"))
            .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
            .reduce(Double::sum)
            .orElseThrow(() -> new AssertionError("/metrics has no baton_reconciles_total"));
  }

  public static String log() {
    return Cluster.kubectl("-n", NAMESPACE, "logs", "--selector", SELECTOR, "--tail=-1");
  }

  /** The lines of the log that name a namespace. */
  public static String logAbout(String namespace) {
    return log().lines().filter(line -> line.contains(namespace)).collect(joining("\n"));
  }
}
