package dev.baton.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/**
 * JVM options with which Flink's processes start cheaply, since those starts are most of what the
 * tests cost. The benchmarks do not use them.
 */
final class QuickStart {
  private static final String OPTIONS =
      "-XX:CompileThresholdScaling=4 -XX:+UseTransparentHugePages"
          + " -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote";

  /** The other lines start too few jobs to be worth a class data archive. */
  private static final Set<Flink> ARCHIVED = EnumSet.of(Flink.V1_20, Flink.V2_2, Flink.V2_3);

  private static final String POD =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: archive-classes-LINE, namespace: default}
      spec:
        restartPolicy: Never
        containers:
          - name: main
            image: IMAGE
            command: [/work/archive-classes, JAR, /work/classes.jsa]
            resources: {requests: {cpu: 200m}}
            securityContext: {runAsUser: 0}
            volumeMounts: [{name: work, mountPath: /work}]
        volumes: [{name: work, hostPath: {path: /var/lib/flink-data/classes-LINE}}]
      """;

  private static final ConcurrentMap<Flink, Path> ARCHIVES = new ConcurrentHashMap<>();

  private QuickStart() {}

  /** The options for pods that mount a directory of the node, which is given the archive. */
  static String options(Flink flink, Path directory, String mountPath) {
    if (!ARCHIVED.contains(flink)) {
      return OPTIONS;
    }
    String name = "classes-" + flink.line() + ".jsa";
    Path archive = ARCHIVES.computeIfAbsent(flink, QuickStart::archive);
    try {
      if (!Files.exists(directory.resolve(name))) {
        Files.createLink(directory.resolve(name), archive);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return OPTIONS + " -XX:SharedArchiveFile=" + mountPath + "/" + name;
  }

  /** It is made once in the cluster's life, by a pod, since it holds the paths of Flink's jars. */
  private static Path archive(Flink flink) {
    Path work = Cluster.data().resolve("classes-" + flink.line());
    Path archive = work.resolve("classes.jsa");
    if (Files.exists(archive)) {
      return archive;
    }
    String script = Cluster.ROOT.resolve("dev/lab/archive-classes").toString();
    Cluster.run("install", "-D", "--target-directory=" + work, script).require();
    String pod =
        POD.replace("LINE", flink.line()).replace("IMAGE", flink.image()).replace("JAR", Flink.JAR);
    String name = Cluster.runWithInput(pod, "kubectl", "create", "-oname", "-f-").require().strip();
    try {
      Await.until("the classes of Flink " + flink.line() + " are archived", () -> hasEnded(name));
      assertThat(archive).as(() -> Cluster.kubectl("logs", "--tail=50", name)).exists();
    } finally {
      Cluster.kubectl("delete", name, "--now");
    }
    return archive;
  }

  private static boolean hasEnded(String pod) {
    return Cluster.get("/api/v1/namespaces/default/" + pod.replace("pod/", "pods/"))
        .at("/status/phase")
        .asText()
        .matches("Succeeded|Failed");
  }
}
