package dev.baton.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The programs of e2e-tests/soak-kafka: the broker as a pod, its clients in the node's network. */
public final class Kafka {
  private static final String IMAGE = "soak-kafka:1";
  private static final String BROKER =
      """
      apiVersion: v1
      kind: Pod
      metadata:
        name: kafka
      spec:
        restartPolicy: Never
        nodeName: lab
        terminationGracePeriodSeconds: 1
        enableServiceLinks: false
        containers:
          - name: broker
            image: soak-kafka:1
            imagePullPolicy: Never
            command: [java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", -Xmx384m, -cp, "/opt/kafka/*"]
            args: [dev.baton.soak.kafka.Broker, "$(POD_IP)", "9092", /tmp/kafka]
            env:
              - name: POD_IP
                valueFrom: {fieldRef: {fieldPath: status.podIP}}
            resources:
              requests: {cpu: 100m}
            readinessProbe:
              tcpSocket: {port: 9092}
              periodSeconds: 2
      """;

  private final String address;
  private final Path feederLog;
  private final Process feeder;

  public Kafka(Sandbox sandbox) throws IOException {
    this(sandbox, 10);
  }

  /** Returns once the topics exist and the input flows. */
  public Kafka(Sandbox sandbox, int recordsPerSecond) throws IOException {
    Image.load(IMAGE, "java", image -> image.module("soak-kafka", "/opt/kafka"));
    sandbox.applyYaml(BROKER).require();
    address = Await.present("the broker listens", () -> listening(sandbox)).ip() + ":9092";
    feederLog = sandbox.directory("test").resolve("feeder.log");
    feeder =
        new ProcessBuilder(client("Feeder", address, Integer.toString(recordsPerSecond)))
            .redirectErrorStream(true)
            .redirectOutput(feederLog.toFile())
            .start();
    sandbox.repairAfterwards(feeder::destroyForcibly);
    Await.until(
        "the input flows",
        () -> {
          assertFeeding();
          return Files.readAllLines(feederLog).contains("feeding");
        });
  }

  public String address() {
    return address;
  }

  public void assertFeeding() throws IOException {
    assertThat(feeder.isAlive()).as("the feeder runs: %s", Files.readString(feederLog)).isTrue();
  }

  /** Ends the input. Fails unless the output is right, and otherwise returns the verdict. */
  public String audit() throws IOException {
    feeder.getOutputStream().close();
    Await.until("the input ends", () -> !feeder.isAlive());
    List<String> log = Files.readAllLines(feederLog);
    assertThat(feeder.exitValue()).as("the feeder's exit code: %s", log).isZero();
    String records = log.get(log.size() - 1);
    return Cluster.run(client("Auditor", address, records, "90")).require().strip();
  }

  private static Optional<Pod> listening(Sandbox sandbox) {
    Pod pod = new Pod(Cluster.get("/api/v1/namespaces/" + sandbox.namespace() + "/pods/kafka"));
    assertThat(pod.json().at("/status/phase").asText()).as("the broker").isIn("Pending", "Running");
    return Optional.of(pod).filter(Pod::isReady);
  }

  private static String[] client(String program, String... arguments) {
    Stream<String> java =
        Stream.of(
            Cluster.ROOT.resolve("dev/cluster").toString(),
            "exec",
            "java",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xmx128m",
            "-cp",
            Image.files(IMAGE) + "/opt/kafka/*",
            "dev.baton.soak.kafka." + program);
    return Stream.concat(java, Stream.of(arguments)).toArray(String[]::new);
  }
}
