package dev.baton.cli;

import static dev.baton.cli.Invocation.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Apache operator's other kinds, and its defaults. */
class ConvertApacheTest {
  private static final String SPEC =
      "{image: 'orders:1', flinkVersion: v1_20, flinkConfiguration: {state.checkpoints.dir: 's3://b/own'}, jobManager: {resource: {cpu: 1, memory: 2g}}, taskManager: {resource: {cpu: 1, memory: 2g}}, job: {jarURI: 'local:///job.jar', parallelism: 1, upgradeMode: savepoint}}";
  private static final String DEPLOYMENT = resource("FlinkDeployment", SPEC);
  private static final String DEFAULTS =
      """
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: flink-operator-config}
      data:
        config.yaml: |
          parallelism.default: 1
        flink-conf.yaml: |
          parallelism.default: 1
          state.backend: hashmap
          state.backend: rocksdb # the later one counts
          execution.checkpointing.dir: s3://b/default
          state.savepoints.dir: s3://b/savepoints
          taskmanager.memory.process.size: 9g
          s3.secret-key: hunter2
          env.java.opts.all: -DtrustStorePassword=hunter2
          kubernetes.operator.reconcile.interval: 15 s
          kubernetes.operator.periodic.savepoint.interval: 6 h
          kubernetes.operator.default-configuration.namespace.shop.pipeline.max-parallelism: 360
          kubernetes.operator.default-configuration.namespace.other.pipeline.object-reuse: true
          kubernetes.operator.default-configuration.flink-version.v1_9+.pekko.ask.timeout: 9 s
          kubernetes.operator.default-configuration.flink-version.v1_19+.pekko.ask.timeout: 19 s
          kubernetes.operator.default-configuration.flink-version.v2_0+.pekko.ask.timeout: 20 s
      """;

  @TempDir Path directory;

  @Test
  void theOperatorsDefaultsAreWrittenOutButForSecrets() throws IOException {
    Path file = Files.writeString(directory.resolve("defaults.yaml"), DEFAULTS);

    Invocation result = convert(DEPLOYMENT, "--apache-config", file.toString(), "-n", "shop");
    JsonNode spec = result.documents().get(0).path("spec");

    assertThat(result.exitCode()).as(result.err()).isZero();
    assertThat(spec.path("flinkConfiguration"))
        .isEqualTo(
            yaml(
                """
                state.checkpoints.dir: s3://b/own
                execution.checkpointing.savepoint-dir: s3://b/savepoints
                state.backend.type: rocksdb
                pekko.ask.timeout: 19 s
                pipeline.max-parallelism: "360"
                kubernetes.operator.periodic.savepoint.interval: 6 h
                kubernetes.operator.savepoint.dispose-on-delete: "false"
                kubernetes.operator.jm-deployment.shutdown-ttl: 1 d
                """));
    assertThat(spec.path("flinkConfigurationFrom"))
        .isEqualTo(
            yaml(
                "[{option: s3.secret-key, secretKeyRef: {name: orders-flink-options, key: s3.secret-key}}]"));
    assertThat(result.out()).startsWith("# TO DO: Create the Secret orders-flink-options");
    assertThat(result.err()).contains("env.java.opts.all is not carried");
    assertThat(result.out() + result.err()).doesNotContain("hunter2");
  }

  @Test
  void theyAreFoundInTheInputAndElseTheRiskIsNamed() throws IOException {
    String nested =
        """
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: flink-operator-config}
        data:
          flink-conf.yaml: "parallelism.default: 1"
          config.yaml: "parallelism.default: 1\\nrestart-strategy: {type: off}"
        """;

    assertThat(convert(DEPLOYMENT + nested).documents().get(0).findValue("restart-strategy.type"))
        .isEqualTo(yaml("'off'"));
    assertThat(convert(DEPLOYMENT + "---\n" + DEFAULTS).err()).contains("names no namespace");
    assertThat(convert(DEPLOYMENT).err())
        .contains("defaultConfiguration is not carried", "--apache-config");
  }

  @Test
  void blueGreenBecomesAnOrdinaryDeployment() throws IOException {
    String ordinary = SPEC.replace("savepoint}", "last-state, novelty: 1}");
    Invocation result =
        convert(
            resource(
                    "FlinkBlueGreenDeployment",
                    "{configuration: {kubernetes.operator.bluegreen.abort.grace-period: 5 min}, ingress: {template: orders.example.com}, template: {spec: "
                        + ordinary
                        + "}}")
                + "---\n{apiVersion: v1, kind: Service, metadata: {name: metrics}, spec: {selector: {app: orders-green}}}");

    assertThat(result.exitCode()).as(result.err()).isZero();
    assertThat(result.documents().get(0))
        .isEqualTo(
            convert(
                    resource(
                        "FlinkDeployment",
                        "{ingress: {template: orders.example.com}, " + ordinary.substring(1)))
                .documents()
                .get(0));
    assertThat(result.documents().get(1).at("/spec/selector/app").asText()).isEqualTo("orders");
    assertThat(result.err())
        .contains(
            "orders-green-rest become orders-rest",
            "abort.grace-period] is not carried",
            "spec.template.spec.job.novelty is not carried");
  }

  @Test
  void aSessionJobGetsNothingThatWouldOverrideItsSession() throws IOException {
    Invocation result =
        convert(
            resource("FlinkSessionJob", "{deploymentName: a, job: {upgradeMode: last-state}}")
                + "---\n"
                + DEFAULTS);

    assertThat(result.documents().get(0).path("spec").toString())
        .contains("periodic.savepoint.interval")
        .doesNotContain("state.backend", "execution.checkpointing");
    assertThat(result.err()).contains("Unless its session sets execution.checkpointing.interval");
  }

  @Test
  void aSnapshotGetsBatonsGroup() throws IOException {
    String snapshot = resource("FlinkStateSnapshot", "{jobReference: {name: a}, savepoint: {}}");

    Invocation result = convert(snapshot);

    assertThat(result.exitCode()).as(result.err()).isZero();
    assertThat(result.documents())
        .containsExactly(yaml(snapshot.replace("flink.apache.org", "flink.baton.dev")));
    assertThat(result.err()).contains("disposeOnDelete to true", "takes a new savepoint");
  }

  @Test
  void aSnapshotThatWasTakenIsListedAndNotTakenAgain() throws IOException {
    String status = "status: {state: COMPLETED, path: 's3://b/taken'}";

    assertThat(
            convert(resource("FlinkStateSnapshot", "{savepoint: {disposeOnDelete: true}}") + status)
                .documents()
                .get(0)
                .path("spec"))
        .isEqualTo(yaml("savepoint: {alreadyExists: true, path: 's3://b/taken'}"));
    assertThat(
            convert(resource("FlinkStateSnapshot", "{checkpoint: {}}") + status)
                .documents()
                .get(0)
                .path("spec"))
        .isEqualTo(yaml("checkpoint: {path: 's3://b/taken'}"));
  }

  private static String resource(String kind, String spec) {
    return "apiVersion: flink.apache.org/v1beta1\nkind: %s\nmetadata: {name: orders}\nspec: %s\n"
        .formatted(kind, spec);
  }

  private Invocation convert(String manifest, String... more) throws IOException {
    return Invocation.onText(directory, "convert", manifest, more);
  }
}
