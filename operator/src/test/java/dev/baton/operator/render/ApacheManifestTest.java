package dev.baton.operator.render;

import static dev.baton.operator.render.Samples.OWNER;
import static dev.baton.operator.render.Samples.YAML;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.api.config.Defaults;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.validation.Validator;
import dev.baton.operator.revision.Revision;
import org.junit.jupiter.api.Test;

/** A manifest in the habits of the Apache operator's users gives the pods that it means. */
class ApacheManifestTest {

  private static final String SPEC =
      """
      image: example.com/job:1
      flinkVersion: v1_17
      mode: standalone
      serviceAccount: flink
      flinkConfiguration:
        taskmanager.numberOfTaskSlots: "4"
        high-availability: org.apache.flink.kubernetes.highavailability.KubernetesHaServicesFactory
        high-availability.storageDir: s3://state/ha
        execution.checkpointing.externalized-checkpoint-retention: DELETE_ON_CANCELLATION
        scheduler-mode: reactive
        kubernetes.taskmanager.service-account: workers
        kubernetes.container.image.pull-secrets: first;second
        kubernetes.env.secretKeyRef: env:TOKEN,secret:api,key:token
        kubernetes.taskmanager.tolerations: key:a,operator:Exists;key:b,effect:NoExecute,tolerationSeconds:60
        containerized.master.env.ROLE: leader
      jobManager:
        replicas: 2
        resource: {memory: 2048m, cpu: 1}
      taskManager:
        replicas: 2
        resources:
          requests: {memory: 4096m, cpu: 2, example.com/gpu: 1}
          limits: {memory: 6Gi, example.com/gpu: 1}
      job:
        jarURI: https://example.com/job.jar
        parallelism: 100
      """;

  private final FlinkDeploymentSpec spec = YAML.unmarshal(SPEC, FlinkDeploymentSpec.class);
  private final ClusterManifests cluster =
      new ClusterManifests(new Placement(OWNER, Revision.of(spec, Defaults.NONE), 1, true, null));

  @Test
  void isAdmitted() {
    assertThat(Validator.validate("job", spec, Defaults.NONE).errors()).isEmpty();
  }

  @Test
  void theTaskManagersHaveTheirResourcesAndOptions() {
    JsonNode pod =
        YAML.convertValue(
            cluster.taskManager(true, null, 0).getSpec().getTemplate(), JsonNode.class);

    assertThat(pod.at("/metadata/labels/type").asText()).isEqualTo("flink-standalone-kubernetes");
    assertThat(pod.at("/spec/serviceAccountName").asText()).isEqualTo("workers");
    assertThat(pod.at("/spec/imagePullSecrets").findValuesAsText("name"))
        .containsExactly("first", "second");
    assertThat(pod.at("/spec/tolerations/1/tolerationSeconds").longValue()).isEqualTo(60);
    assertThat(pod.at("/spec/containers/0/env").findValuesAsText("name"))
        .contains("TOKEN")
        .doesNotContain("ROLE");
    assertThat(pod.at("/spec/containers/0/resources"))
        .isEqualTo(
            YAML.unmarshal(
                "---\n{requests: {cpu: '2', memory: 4Gi, example.com/gpu: '1'}, limits: {cpu: '2', memory: 6Gi, example.com/gpu: '1'}}",
                JsonNode.class));
  }

  @Test
  void anOlderFlinkGetsItsOwnKindOfFileWithTheIdsOfOneCluster() {
    assertThat(cluster.configMap("", new byte[0]).getData()).doesNotContainKey("config.yaml");
    assertThat(cluster.configMap("", new byte[0]).getData().get("flink-conf.yaml").lines())
        .contains(
            "parallelism.default: 8",
            "jobmanager.scheduler: adaptive",
            "execution.checkpointing.externalized-checkpoint-retention: RETAIN_ON_CANCELLATION",
            "kubernetes.cluster-id: " + OWNER.clusterName(1),
            "high-availability.cluster-id: " + OWNER.clusterName(1))
        .noneMatch(line -> line.matches("(scheduler-mode|jobmanager.rpc.address):.*"));
    assertThat(cluster.jobManager(true).getSpec().getReplicas()).isEqualTo(2);
  }
}
