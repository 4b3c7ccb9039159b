package dev.baton.e2e.harness;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A FlinkDeployment as a user writes it: plain JSON, not Baton's own model, so it can also be
 * wrong. Immutable; each method returns a changed copy. Paths are JSON pointers.
 */
public final class Manifest {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Starts quickly on two cores. State and the test's own files are on separate volumes. */
  private static final String TEST_JOB =
      """
      apiVersion: flink.baton.dev/v1beta1
      kind: FlinkDeployment
      metadata:
        name: NAME
      spec:
        serviceAccount: default
        flinkConfiguration:
          execution.checkpointing.interval: 1s
          execution.checkpointing.dir: file:///state/NAME/checkpoints
          execution.checkpointing.savepoint-dir: file:///state/NAME/savepoints
          taskmanager.numberOfTaskSlots: "2"
          kubernetes.jobmanager.cpu.limit-factor: "40"
          kubernetes.taskmanager.cpu.limit-factor: "40"
          env.java.opts.all: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC QUICK_START
          kubernetes.entry.path: /usr/bin/env # spares a JVM; the examples use the image's entrypoint
        jobManager:
          resource: {cpu: 0.05, memory: 1024m}
        taskManager:
          resource: {cpu: 0.05, memory: 1024m}
        job:
          entryClass: dev.baton.testjob.TestJob
          args: [--label, v1, --output, /test/NAME/output, --switchboard, /test/NAME/switchboard]
          parallelism: 1
          upgradeMode: savepoint
        podTemplate:
          spec:
            containers:
              - name: flink-main-container
                volumeMounts:
                  - {name: state, mountPath: /state}
                  - {name: test, mountPath: /test}
            volumes:
              - name: state
                hostPath: {path: /var/lib/flink-data/NAMESPACE/state, type: Directory}
              - name: test
                hostPath: {path: /var/lib/flink-data/NAMESPACE/test, type: Directory}
      """;

  private final ObjectNode root;

  private Manifest(ObjectNode root) {
    this.root = root;
  }

  public static Manifest parse(String yaml) {
    return new Manifest((ObjectNode) Cluster.yaml(yaml));
  }

  static Manifest testJob(Sandbox sandbox, String name, Flink flink) {
    return parse(
            TEST_JOB
                .replace("NAMESPACE", sandbox.namespace())
                .replace("NAME", name)
                .replace(
                    "QUICK_START", QuickStart.options(flink, sandbox.directory("test"), "/test")))
        .with("/spec/job/jarURI", "local://" + Flink.JAR)
        .image(flink.image())
        .with("/spec/flinkVersion", flink.version());
  }

  public String name() {
    return root.at("/metadata/name").asText();
  }

  /** Sets a field to a string, number, boolean, list, map or JSON node. */
  public Manifest with(String path, Object value) {
    JsonPointer pointer = JsonPointer.compile(path);
    return edit(
        copy ->
            copy.withObject(pointer.head())
                .set(pointer.last().getMatchingProperty(), JSON.valueToTree(value)));
  }

  public Manifest withYaml(String path, String yaml) {
    return with(path, Cluster.yaml(yaml));
  }

  /** Appends to a list, which need not exist yet. */
  public Manifest append(String path, String yaml) {
    return edit(copy -> copy.withArray(JsonPointer.compile(path)).add(Cluster.yaml(yaml)));
  }

  public Manifest without(String path) {
    JsonPointer pointer = JsonPointer.compile(path);
    return edit(
        copy -> copy.withObject(pointer.head()).remove(pointer.last().getMatchingProperty()));
  }

  public Manifest image(String image) {
    return with("/spec/image", image);
  }

  /** An image that is not on the node, which has no route to a registry. */
  public Manifest missingImage() {
    return image("localhost/no-such-image:1");
  }

  /** Puts the JobManager and the TaskManagers on those nodes, for as long as they take pods. */
  public Manifest preferring(String jobManagerNode, String taskManagerNode) {
    String template =
        "spec: {affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference: {matchFields: [{key: metadata.name, operator: In, values: [%s]}]}}]}}}";
    return withYaml("/spec/jobManager/podTemplate", template.formatted(jobManagerNode))
        .withYaml("/spec/taskManager/podTemplate", template.formatted(taskManagerNode));
  }

  /** The same job on that session. Nothing else of the spec is kept. */
  public Manifest onSession(String session) {
    return with("/kind", "FlinkSessionJob")
        .with("/spec", Map.of("deploymentName", session, "job", json().at("/spec/job")));
  }

  /** Sets a Flink option. */
  public Manifest option(String key, String value) {
    return with("/spec/flinkConfiguration/" + key, value);
  }

  /** Snapshots expire after ten seconds, and the job runs on however many checkpoints fail. */
  public Manifest shortSnapshotTimeout() {
    return option("execution.checkpointing.timeout", "10s")
        .option("execution.checkpointing.tolerable-failed-checkpoints", "1000");
  }

  /** Flink gives up on a silent process after 15 seconds, not after about a minute. */
  public Manifest shortHeartbeats() {
    return option("heartbeat.interval", "1000")
        .option("heartbeat.timeout", "15000")
        .option("task.cancellation.timeout", "10000");
  }

  /** The value of a Flink option comes from a key of a Secret. */
  public Manifest optionFrom(String option, String secret, String key) {
    return append(
        "/spec/flinkConfigurationFrom",
        "{option: %s, secretKeyRef: {name: %s, key: %s}}".formatted(option, secret, key));
  }

  public Manifest withoutOption(String key) {
    return without("/spec/flinkConfiguration/" + key);
  }

  public Manifest withoutUpgradeMode() {
    return without("/spec/job/upgradeMode");
  }

  public Manifest upgradeMode(String mode) {
    return with("/spec/job/upgradeMode", mode);
  }

  public Manifest parallelism(int parallelism) {
    return with("/spec/job/parallelism", parallelism);
  }

  /** The version's name in the output. Changing it is the smallest possible upgrade. */
  public Manifest label(String label) {
    return argument("label", label);
  }

  /** Sets one of {@link dev.baton.testjob.TestJob}'s arguments, named without its dashes. */
  public Manifest argument(String name, String value) {
    return edit(
        copy -> {
          ArrayNode args = copy.withArray(JsonPointer.compile("/spec/job/args"));
          for (int i = 0; i < args.size(); i += 2) {
            if (args.get(i).asText().equals("--" + name)) {
              args.set(i + 1, value);
              return;
            }
          }
          args.add("--" + name).add(value);
        });
  }

  public JsonNode json() {
    return root.deepCopy();
  }

  private Manifest edit(Consumer<ObjectNode> change) {
    ObjectNode copy = root.deepCopy();
    change.accept(copy);
    return new Manifest(copy);
  }

  @Override
  public String toString() {
    return root.toPrettyString();
  }
}
