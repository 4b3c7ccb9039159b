package dev.baton.e2e.harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The Helm release that {@code dev/install} made, with the values that it had when found. */
public record Release(String values) {
  public static final String NAME = "baton";
  public static final String WEBHOOK = "baton-webhook";
  public static final String CHART = Cluster.ROOT.resolve("helm/baton").toString();

  public static Release installed() {
    return new Release(helm("get", "values", NAME, "--output=json"));
  }

  /** For a test that changes the release: the sandbox puts it back as it was. */
  public static Release borrowedFor(Sandbox sandbox) {
    Release release = installed();
    sandbox.repairAfterwards(() -> release.upgrade("--force-conflicts"));
    return release;
  }

  public static String helm(String... arguments) {
    return Cluster.helm(join(List.of("--namespace", Operator.NAMESPACE), arguments));
  }

  public static String kubectl(String... arguments) {
    return Cluster.kubectl(join(List.of("--namespace", Operator.NAMESPACE), arguments));
  }

  /** Installs or upgrades with the original values and these flags, and waits. */
  public void upgrade(String... flags) {
    upgradeTo(CHART, flags);
  }

  public void upgradeTo(String chart, String... flags) {
    withValues(List.of("upgrade", "--install", "--wait", "--timeout=5m", NAME, chart), flags)
        .require();
  }

  public Outcome template(String name, String... flags) {
    return withValues(List.of("template", name, CHART), flags);
  }

  private Outcome withValues(List<String> command, String... flags) {
    List<String> helm = new ArrayList<>(List.of("helm", "--namespace", Operator.NAMESPACE));
    helm.addAll(command);
    helm.add("--values=-");
    return Cluster.runWithInput(values, join(helm, flags));
  }

  /** The objects in Helm's output. */
  public static List<JsonNode> objects(String manifests) {
    return Pattern.compile("^---$", Pattern.MULTILINE)
        .splitAsStream(manifests)
        .map(Cluster::yaml)
        .filter(JsonNode::isObject)
        .toList();
  }

  private static String[] join(List<String> first, String... rest) {
    return Stream.concat(first.stream(), Stream.of(rest)).toArray(String[]::new);
  }
}
