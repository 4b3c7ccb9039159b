package dev.baton.e2e.snapshots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.Example;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Outcome;
import dev.baton.e2e.harness.Sandbox;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The server of examples/s3-server.yaml, in a namespace of its own so that it outlives the job's.
 */
final class Store {
  static final String SECRET = "example-secret";
  private static final Pattern OBJECT = Pattern.compile("<Key>([^<]*)</Key>.*?<Size>(\\d+)</Size>");

  private final Sandbox sandbox;
  private final String namespace;

  Store(Sandbox sandbox) {
    this.sandbox = sandbox;
    namespace = sandbox.namespace() + "-store";
    Cluster.script("s3").require();
    Cluster.kubectl("create", "namespace", namespace);
    sandbox.repairAfterwards(
        () -> Cluster.kubectl("delete", "namespace", namespace, "--wait=false"));
    // Without a request, the server gets almost no CPU while other classes keep the cores busy.
    Example server =
        Example.of(sandbox, "s3-server")
            .replace("image: s3:1", "image: s3:1\n          resources: {requests: {cpu: 50m}}");
    Cluster.runWithInput(server.text(), "kubectl", "-n", namespace, "apply", "-f-").require();
    start();
    giveCredentials();
  }

  String endpoint() {
    return "http://s3." + namespace + ":9000";
  }

  void giveCredentials() {
    sandbox.kubectl(
        "create",
        "secret",
        "generic",
        "s3",
        "--from-literal=access-key=example-access",
        "--from-literal=secret-key=" + SECRET,
        "--from-literal=wrong-key=not-the-secret");
  }

  /**
   * The test job, with RocksDB and incremental checkpoints whose every part is a file in the
   * bucket.
   */
  Manifest manifest(String name, Flink flink, S3Plugin plugin) {
    Manifest manifest = sandbox.manifest(name, flink);
    for (Map.Entry<String, String> option : plugin.options.entrySet()) {
      manifest = manifest.option(option.getKey(), option.getValue());
    }
    return manifest
        .image(plugin.image(flink))
        .without("/spec/flinkConfiguration/kubernetes.entry.path")
        .append(
            "/spec/podTemplate/spec/containers/0/env",
            "{name: ENABLE_BUILT_IN_PLUGINS, value: " + plugin.jar(flink) + "}")
        .append("/spec/podTemplate/spec/containers/0/env", "{name: AWS_REGION, value: us-east-1}")
        .append(
            "/spec/podTemplate/spec/containers/0/env",
            "{name: AWS_EC2_METADATA_DISABLED, value: 'true'}")
        .option("state.backend.type", "rocksdb")
        .option("execution.checkpointing.incremental", "true")
        .option("state.storage.fs.memory-threshold", "0")
        .option("execution.checkpointing.interval", "3s")
        .option("execution.checkpointing.dir", "s3://state/" + name + "/checkpoints")
        .option("execution.checkpointing.savepoint-dir", "s3://state/" + name + "/savepoints")
        .option("s3.endpoint", endpoint())
        .option("s3.path.style.access", "true")
        .append(
            "/spec/flinkConfigurationFrom",
            "{option: s3.access-key, secretKeyRef: {name: s3, key: access-key}}")
        .append(
            "/spec/flinkConfigurationFrom",
            "{option: s3.secret-key, secretKeyRef: {name: s3, key: secret-key}}");
  }

  void start() {
    Cluster.kubectl("-n", namespace, "scale", "deployment/s3", "--replicas=1");
    Await.until("the store answers", () -> call("?list-type=2").succeeded());
  }

  void stop() {
    Cluster.kubectl("-n", namespace, "scale", "deployment/s3", "--replicas=0");
    Await.until(
        "the store is down",
        () -> Cluster.list("/api/v1/namespaces/" + namespace + "/pods", "").isEmpty());
  }

  /** The size of each object by its key, without the markers of directories. */
  Map<String, Long> objects() {
    String listing = call("?list-type=2").require();
    assertThat(listing).contains("<IsTruncated>false");
    Map<String, Long> objects = new TreeMap<>();
    OBJECT
        .matcher(listing)
        .results()
        .filter(object -> !object.group(1).endsWith("/"))
        .forEach(object -> objects.put(object.group(1), Long.valueOf(object.group(2))));
    return objects;
  }

  /** The paths of the complete checkpoints and savepoints. */
  List<String> snapshots() {
    return objects().keySet().stream()
        .filter(key -> key.endsWith("/_metadata"))
        .map(key -> "s3://state/" + key.replace("/_metadata", ""))
        .toList();
  }

  void put(String key) {
    call("/" + key, "-XPUT", "-d", "someone's").require();
  }

  void delete(String key) {
    call("/" + key, "-XDELETE").require();
  }

  private Outcome call(String suffix, String... options) {
    String address =
        Cluster.get("/api/v1/namespaces/" + namespace + "/services/s3")
            .at("/spec/clusterIP")
            .asText();
    return Cluster.curl(
        "http://" + address + ":9000/state" + suffix,
        Stream.concat(
                Stream.of(
                    "--aws-sigv4",
                    "aws:amz:us-east-1:s3",
                    "--user",
                    "example-access:" + SECRET,
                    "-H",
                    "x-amz-content-sha256: UNSIGNED-PAYLOAD"),
                Stream.of(options))
            .toArray(String[]::new));
  }
}
