package dev.baton.cli;

import static dev.baton.cli.Invocation.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConvertTest {
  private static final String APACHE =
      """
      # A comment.
      apiVersion: flink.apache.org/v1beta1
      kind: FlinkDeployment
      metadata: {name: orders, uid: old, annotations: {kubectl.kubernetes.io/last-applied-configuration: "{}"}}
      spec:
        image: orders:1
        flinkVersion: v1_20
        novelty: 1
        flinkConfiguration:
          job: {autoscaler: {memory.tuning.enabled: true}}
          kubernetes.operator.job.restart.failed: "true"
          state.checkpoints.dir: s3://b/new
          state.backend.fs.checkpointdir: s3://b/old
        jobManager: {resource: &size {cpu: 1, memory: 2g}}
        taskManager: {resource: *size}
        job:
          jarURI: local:///job.jar
          upgradeMode: last-state
          args: ["y", "1e3", "007", 2026-01-01, 12:30, "two\\nlines"]
      status: {lifecycleState: STABLE}
      """;

  @TempDir Path directory;

  @Test
  void apachesSafeDefaultsAreWrittenOutAndWhatIsLeftIsListed() throws IOException {
    Invocation result = Invocation.onText(directory, "convert", APACHE);
    JsonNode resource = result.documents().get(0);

    assertThat(result.exitCode()).as(result.err()).isZero();
    assertThat(resource.path("metadata")).hasToString("{\"name\":\"orders\"}");
    assertThat(resource.has("status")).isFalse();
    assertThat(resource.at("/spec/flinkConfiguration"))
        .isEqualTo(
            yaml(
                """
        kubernetes.operator.job.restart.failed: "true"
        state.checkpoints.dir: s3://b/new
        execution.checkpointing.interval: 5 min
        kubernetes.operator.savepoint.dispose-on-delete: "false"
        kubernetes.operator.jm-deployment.shutdown-ttl: 1 d
        """));
    assertThat(resource.at("/spec/taskManager/resource/memory").asText()).isEqualTo("2g");
    assertThat(result.err())
        .contains(
            "spec.novelty is not carried",
            "default is not carried: a version that fails stays in place",
            "[job.autoscaler.memory.tuning.enabled] is not carried",
            "[state.backend.fs.checkpointdir] is not carried");
    assertThat(result.out())
        .as("text stays text for kubectl")
        .contains("- 'y'", "- '1e3'", "- '007'", "- '2026-01-01'", "- '12:30'");
  }

  @Test
  void severalDocumentsWithWindowsLineEndsGiveTheSame() throws IOException {
    JsonNode plain = Invocation.onText(directory, "convert", APACHE).documents().get(0);
    String other = "apiVersion: v1\nkind: ConfigMap\ndata: {a: b}\n";

    Invocation result =
        Invocation.onText(
            directory,
            "convert",
            ("\uFEFF---\n" + other + "--- # next\n" + APACHE + "---\n").replace("\n", "\r\n"));

    assertThat(result.documents()).containsExactly(yaml(other), plain);
  }

  @Test
  void jsonWithTabsAndEscapedSlashesGivesTheSame() throws IOException {
    String json = yaml(APACHE).toPrettyString().replace("  ", "\t").replace("/", "\\/");

    assertThat(Invocation.onText(directory, "convert", json).out())
        .isNotEmpty()
        .isEqualTo(Invocation.onText(directory, "convert", APACHE).out());
  }

  @Test
  void spotify() throws IOException {
    Invocation result =
        Invocation.onText(
            directory,
            "convert",
            """
        apiVersion: flinkoperator.k8s.io/v1beta1
        kind: FlinkCluster
        metadata: {name: clicks}
        spec:
          flinkVersion: 1.20
          image: {name: clicks:1}
          envVars: [{name: A, value: b}]
          hadoopConfig: {configMapName: hadoop}
          flinkProperties: {kubernetes.cluster-id: clicks}
          jobManager:
            accessScope: VPC
            ingress: {hostFormat: "{{$clusterName}}.example.com", useTls: true, tlsSecretName: tls}
          taskManager:
            resources: {limits: {cpu: 4, memory: 5G}}
            sidecars: [{name: agent, image: agent:1}]
            horizontalPodAutoscaler: {maxReplicas: 9}
          job:
            jarFile: /cache/job.jar
            savepointsDir: gs://b/savepoints
            autoSavepointSeconds: 600
            volumes: [{name: cache, emptyDir: {}}]
            volumeMounts: [{name: cache, mountPath: /cache}]
            initContainers: [{name: fetch, image: fetch:1}]
        """);
    JsonNode spec = result.documents().get(0).path("spec");

    assertThat(result.exitCode()).as(result.err()).isZero();
    assertThat(spec.path("flinkVersion").asText()).isEqualTo("v1_20");
    assertThat(spec.path("imagePullPolicy").asText()).isEqualTo("Always");
    assertThat(spec.path("job"))
        .isEqualTo(
            yaml(
                "{jarURI: 'local:///cache/job.jar', upgradeMode: savepoint, cleanupPolicy: {afterJobSucceeds: DeleteCluster, afterJobFails: KeepCluster}}"));
    assertThat(spec.at("/taskManager/replicas").asInt()).isEqualTo(3);
    assertThat(spec.at("/flinkConfiguration/taskmanager.numberOfTaskSlots").asText())
        .isEqualTo("2");
    assertThat(
            spec.at("/flinkConfiguration/kubernetes.operator.periodic.savepoint.interval").asText())
        .isEqualTo("600 s");
    assertThat(spec.at("/taskManager/resources"))
        .isEqualTo(yaml("{limits: {cpu: 4, memory: 4768Mi}, requests: {memory: 3814Mi}}"));
    assertThat(spec.at("/jobManager/resources"))
        .isEqualTo(
            yaml("{requests: {cpu: 200m, memory: 1638Mi}, limits: {cpu: 2, memory: 2048Mi}}"));
    assertThat(spec.at("/taskManager/podTemplate/spec/containers").findValuesAsText("name"))
        .containsSubsequence("A", "HADOOP_CONF_DIR", "agent");
    assertThat(spec.at("/submitter/podTemplate/spec/initContainers/0/env/0/name").asText())
        .isEqualTo("A");
    assertThat(spec.path("ingress"))
        .isEqualTo(
            yaml(
                "{template: '{{name}}.example.com', tls: [{hosts: [clicks.example.com], secretName: tls}]}"));
    assertThat(result.out()).contains("load-balancer-type: Internal");
    assertThat(result.err())
        .contains(
            "spec.taskManager.horizontalPodAutoscaler.maxReplicas is not carried",
            "default is not carried: a failed job stays down",
            "[kubernetes.cluster-id] is not carried");
  }

  @Test
  void lyft() throws IOException {
    String manifest =
        """
        apiVersion: flink.k8s.io/v1beta1
        kind: FlinkApplication
        metadata: {name: rides, labels: {team: a}}
        spec:
          image: rides:1
          flinkVersion: "1.11"
          jarName: rides.jar
          parallelism: 20
          programArgs: --query "a b" --to 'c d' $(plain)
          restartNonce: again
          flinkConfig: {web.upload.dir: /app, state.savepoints.dir: "s3://b/savepoints", taskmanager.numberOfTaskSlots: 1}
        """;
    Invocation result = Invocation.onText(directory, "convert", manifest);
    JsonNode spec = result.documents().get(0).path("spec");

    assertThat(result.exitCode()).as(result.err()).isZero();
    assertThat(spec.path("job"))
        .isEqualTo(
            yaml(
                "{jarURI: 'local:///app/flink-web-upload/rides.jar', args: [--query, a b, --to, c d, $(plain)], parallelism: 20, upgradeMode: savepoint, maxStateAge: 3600 s}"));
    assertThat(spec.at("/flinkConfiguration/taskmanager.numberOfTaskSlots").asText())
        .isEqualTo("16");
    assertThat(
            spec.at("/flinkConfiguration/kubernetes.operator.job.savepoint-on-deletion").asText())
        .isEqualTo("true");
    assertThat(spec.at("/jobManager/resources/requests/memory").asText()).isEqualTo("2457Mi");
    assertThat(spec.at("/podTemplate/metadata/labels/team").asText()).isEqualTo("a");
    assertThat(result.err())
        .contains("spec.restartNonce is not carried", "spec.taskManager gets 1728Mi");
    assertThat(result.out()).startsWith("# TO DO: Baton does not run Flink v1_11");
    assertThat(Invocation.onText(directory, "convert", manifest, "--flink-version", "2.2").out())
        .contains("flinkVersion: v2_2")
        .doesNotContain("TO DO");
  }

  @Test
  void aResultThatTheWebhookWouldRefuseFails() throws IOException {
    Invocation result =
        Invocation.onText(directory, "convert", APACHE.replace("orders:1", "Not An Image"));

    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.err()).contains("error: spec.image");
  }
}
