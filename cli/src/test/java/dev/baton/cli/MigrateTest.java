package dev.baton.cli;

import static dev.baton.cli.Invocation.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a dry run makes of the old job. MigrationIT moves real ones. */
class MigrateTest {
  private static final String CORE = "/api/v1/namespaces/shop/";
  private static final String APACHES = "/apis/flink.apache.org/v1beta1/namespaces/shop/";
  private static final String BATONS = "/apis/flink.baton.dev/v1beta1/namespaces/shop/";
  private static final String SPEC =
      "{image: 'orders:1', flinkVersion: v1_20, serviceAccount: flink, flinkConfiguration: {state.checkpoints.dir: 's3://b/c', pipeline.max-parallelism: 120}, taskManager: {resource: {cpu: 1, memory: 2g}}, job: {jarURI: 'local:///job.jar', upgradeMode: savepoint}}";
  private static final String RUNNING = "{jobStatus: {state: RUNNING}}";

  /** As the Apache operator and Flink write it for a cluster. */
  private static final String CONFIG_MAP =
      """
      metadata: {name: flink-config}
      data:
        config.yaml: |
          $internal: {flink: {version: v1_20}}
          blob: {server: {port: '6124'}}
          execution:
            target: kubernetes-application
            shutdown-on-application-finish: 'false'
            checkpointing: {dir: 's3://b/c', savepoint-dir: 's3://b/s'}
          jobmanager: {rpc: {address: orders.shop}}
          kubernetes:
            cluster-id: orders
            container: {image: {ref: 'orders:1'}}
            internal: {jobmanager: {entrypoint: {class: a.B}}}
            jobmanager: {annotations: 'flinkdeployment.flink.apache.org/generation:2,team:a', replicas: 1}
            pod-template-file: {jobmanager: /tmp/a.yaml}
            service-account: flink
            taskmanager: {cpu: {amount: 1.0}}
          parallelism: {default: 4}
          pipeline: {jars: ['local:///job.jar'], name: orders, max-parallelism: 60}
          state: {backend: {type: rocksdb}}
          taskmanager: {memory: {process: {size: 2 gb}}, numberOfTaskSlots: 1}
      """;

  @AutoClose final MockApiServer server = new MockApiServer();
  @TempDir Path directory;

  @BeforeEach
  void serveTheGroups() {
    Stream.of("flink.apache.org", "flink.k8s.io")
        .forEach(
            group ->
                server.serve(
                    "/apis/" + group + "/v1beta1", "{apiVersion: v1, kind: APIResourceList}"));
    server.serve(BATONS + "flinkdeployments", "{}");
    server.serve(BATONS + "flinksessionjobs", "{}");
  }

  @Test
  void whatTheJobRunsWithBeyondItsSpecIsCarried() throws IOException {
    apacheDefaults("FlinkDeployment", "orders", SPEC, RUNNING);
    server.forbid(APACHES + "flinkbluegreendeployments/orders");
    server.serve(CORE + "configmaps/flink-config-orders", CONFIG_MAP);
    server.serve(
        APACHES + "flinkstatesnapshots",
        "items: [{metadata: {name: audit}, spec: {jobReference: {name: orders}}}, {metadata: {name: others}}]");

    Invocation result = dryRun("orders");

    assertThat(options(result))
        .isEqualTo(
            yaml(
                """
                state.checkpoints.dir: s3://b/c
                pipeline.max-parallelism: 120
                execution.checkpointing.savepoint-dir: s3://b/s
                kubernetes.jobmanager.annotations.team: a
                state.backend.type: rocksdb
                kubernetes.operator.savepoint.dispose-on-delete: "false"
                kubernetes.operator.jm-deployment.shutdown-ttl: 1 d
                """));
    assertThat(result.err())
        .contains(
            "the spec's are carried: pipeline.max-parallelism.",
            "stay the Apache operator's: audit.",
            "--apache-config");
  }

  @Test
  void aSecretOptionMustBePutInASecretFirst() throws IOException {
    apacheDefaults("FlinkDeployment", "orders", SPEC, RUNNING);
    server.serve(
        CORE + "configmaps/flink-config-orders", CONFIG_MAP + "    s3.secret-key: hunter2\n");

    Invocation refused = dryRun("orders");
    server.serve(
        CORE + "secrets/orders-flink-options",
        "{apiVersion: v1, kind: Secret, data: {s3.secret-key: aHVudGVyMg==}}");
    Invocation result = dryRun("orders");

    assertThat(refused.exitCode()).isOne();
    assertThat(refused.err())
        .contains("yet. Create the Secret orders-flink-options with the keys s3.secret-key");
    assertThat(options(result).has("s3.secret-key")).isFalse();
    assertThat(result.documents().get(0).at("/spec/flinkConfigurationFrom/0/option").asText())
        .isEqualTo("s3.secret-key");
    assertThat(refused.toString() + result).doesNotContain("hunter2");
  }

  @Test
  void aConfigurationThatCannotBeReadStopsNoJobUnlessTheUserSaysSo() throws IOException {
    apacheDefaults("FlinkDeployment", "orders", SPEC, RUNNING);
    server.forbid(CORE + "configmaps/flink-config-orders");

    assertThat(dryRun("orders").err()).contains("error:", "could not be read", "--spec-only");
    assertThat(dryRun("orders", "--spec-only").err())
        .contains("could not be read", "is NOT carried", "names no savepoint directory");
  }

  @Test
  void lyftsJobManagerTellsWhatItsImageSets() throws IOException {
    server.serve(
        "/apis/flink.k8s.io/v1beta1/namespaces/shop/flinkapplications/rides",
        "{apiVersion: flink.k8s.io/v1beta1, kind: FlinkApplication, metadata: {name: rides, finalizers: [job.finalizers.flink.k8s.io]}, spec: {image: 'flink:1.20', jarName: a.jar}, status: {phase: Running}}");
    server.serve(
        CORE + "services/rides:ui/proxy/jobmanager/config",
        "[{key: state.backend, value: rocksdb}, {key: web.upload.dir, value: /app}, {key: web.tmpdir, value: /tmp/a}, {key: containerized.master.env.LICENSE_KEY, value: hunter2}, {key: env.db.pass, value: hunter2}, {key: env.dsn, value: 'https://hunter2@host'}, {key: jobmanager.memory.heap.size, value: 1073741824b}, {key: security.delegation.tokens.enabled, value: '******'}]");

    Invocation result = dryRun("rides");

    assertThat(options(result).path("state.backend.type").asText()).isEqualTo("rocksdb");
    assertThat(result.out())
        .contains("local:///app/flink-web-upload/a.jar")
        .doesNotContain("web.tmpdir", "heap.size", "***", "hunter2");
    assertThat(result.err()).contains("security.delegation.tokens.enabled is not carried");
  }

  @Test
  void whatASessionJobHadFromItsOldSessionIsNamed() throws IOException {
    apacheDefaults(
        "FlinkSessionJob",
        "refunds",
        "{deploymentName: orders, job: {jarURI: 'https://example.com/a.jar'}}",
        RUNNING);
    server.serve(CORE + "configmaps/flink-config-orders", CONFIG_MAP);
    server.serve(
        BATONS + "flinkdeployments/new",
        "{apiVersion: flink.baton.dev/v1beta1, kind: FlinkDeployment, metadata: {name: new, namespace: shop}, spec: {flinkConfiguration: {state.checkpoints.dir: 's3://b/c', state.savepoints.dir: 's3://b/s', pipeline.max-parallelism: 60, parallelism.default: 4}}}");

    assertThat(dryRun("refunds", "--session", "new").err())
        .contains("they are NOT carried: state.backend.type. Set them in that session");
  }

  @Test
  void blueGreenMovesFromItsActiveDeployment() throws IOException {
    blueGreen("ACTIVE_GREEN");

    Invocation result = dryRun("orders");

    assertThat(options(result).path("state.backend.type").asText()).isEqualTo("rocksdb");
    assertThat(result.documents().get(0).at("/spec/job"))
        .isEqualTo(yaml("{jarURI: 'local:///job.jar', upgradeMode: savepoint, state: suspended}"));
    assertThat(server.requests)
        .filteredOn(request -> !request.method().equals("GET"))
        .hasSize(2)
        .allSatisfy(request -> assertThat(request.uri()).contains("dryRun=All"));
    assertThat(dryRun("orders-green").err())
        .contains("belongs to the FlinkBlueGreenDeployment orders");
  }

  @Test
  void blueGreenIsRefusedWhileTwoJobsMayRun() throws IOException {
    blueGreen("TRANSITIONING_TO_GREEN");
    assertThat(dryRun("orders").err()).contains("error:", "changing between blue and green");

    blueGreen("ACTIVE_GREEN");
    apacheDefaults("FlinkDeployment", "orders-blue", SPEC, RUNNING);
    assertThat(dryRun("orders").err()).contains("error:", "changing between blue and green");
  }

  @Test
  void blueGreenIsRefusedWhileAColourIsLeftBehind() throws IOException {
    blueGreen("ACTIVE_GREEN");
    apacheDefaults(
        "FlinkDeployment",
        "orders-blue",
        "{job: {state: suspended}}",
        "{jobStatus: {state: FINISHED}, reconciliationStatus: {state: DEPLOYED, lastReconciledSpec: '{\"spec\": {\"job\": {\"state\": \"suspended\"}}}'}}");

    assertThat(dryRun("orders").err()).contains("error:", "orders-blue behind");
  }

  private void blueGreen(String state) {
    apacheDefaults(
        "FlinkBlueGreenDeployment",
        "orders",
        "{template: {spec: " + SPEC + "}}",
        "{blueGreenState: " + state + "}");
    server.serve(
        APACHES + "flinkdeployments/orders-green",
        "{apiVersion: flink.apache.org/v1beta1, kind: FlinkDeployment, metadata: {name: orders-green, ownerReferences: [{kind: FlinkBlueGreenDeployment, name: orders}]}, spec: %s, status: %s}"
            .formatted(SPEC, RUNNING));
    server.serve(
        CORE + "configmaps/flink-config-orders-green",
        CONFIG_MAP.replace("name: orders", "name: orders-green"));
  }

  private void apacheDefaults(String kind, String name, String spec, String status) {
    server.serve(
        APACHES + kind.toLowerCase(Locale.ROOT) + "s/" + name,
        "{apiVersion: flink.apache.org/v1beta1, kind: %s, metadata: {name: %s}, spec: %s, status: %s}"
            .formatted(kind, name, spec, status));
  }

  private Invocation dryRun(String... arguments) throws IOException {
    String kubeconfig = server.kubeconfig(directory, "{token: any}").toString();
    return Invocation.of(
        Stream.concat(
                Stream.of("migrate", "--dry-run", "--kubeconfig", kubeconfig), Stream.of(arguments))
            .toArray(String[]::new));
  }

  private static JsonNode options(Invocation result) {
    assertThat(result.exitCode()).as(result.err()).isZero();
    return result.documents().get(0).at("/spec/flinkConfiguration");
  }
}
