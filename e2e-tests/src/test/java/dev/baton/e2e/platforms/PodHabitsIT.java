package dev.baton.e2e.platforms;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Node;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.e2e.harness.Volumes;
import dev.baton.examples.ledger.audit.Run;
import java.net.URISyntaxException;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One job with the pods, disks, devices and images that the Apache operator's users have. */
@Full
@Scenario
class PodHabitsIT {
  private static final String GPUS = "/status/capacity/example.com~1gpu";

  private static final String JOB_MANAGER =
      """
      spec:
        containers: [{name: flink-main-container, volumeMounts: [{name: own, mountPath: /own}]}]
        volumes: [{name: own, persistentVolumeClaim: {claimName: own}}]
      """;

  private static final String TASK_MANAGER =
      """
      spec:
        containers:
          - name: flink-main-container
            command: [/bin/sh, -c]
            args: [echo unused]
            volumeMounts: [{name: scratch, mountPath: /scratch}]
          - name: gateway
            image: flink:2.2
            command: [sleep, infinity]
            volumeMounts: [{name: flink-config-volume, mountPath: /opt/flink/conf}]
      """;

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private Manifest manifest;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void itRunsThoughOnlyOnePodCanMountTheJobManagersClaim() {
    Volumes volumes = new Volumes(sandbox);
    volumes.openClaim("own", "ReadWriteOncePod");
    volumes.freshDisk("first", "scratch");
    volumes.freshDisk("second", "scratch");
    giveTheNodeGpus();
    sandbox.kubectl("create", "secret", "generic", "options", "--from-literal=key=hunter22");
    manifest =
        sandbox
            .manifest("orders", Flink.V2_2)
            .with("/spec/upgrade/strategy", "Recreate")
            .option("kubernetes.operator.pod-template.merge-arrays-by-name", "true")
            .option("external-resources", "gpu")
            .option("external-resource.gpu.amount", "1")
            .option("external-resource.gpu.kubernetes.config-key", "example.com/gpu")
            .option("team.motto", "onwards")
            .optionFrom("team.password", "options", "key")
            .withYaml("/spec/jobManager/podTemplate", JOB_MANAGER)
            .withYaml("/spec/taskManager/podTemplate", TASK_MANAGER)
            .append(
                "/spec/taskManager/volumeClaimTemplates",
                """
                metadata: {name: scratch}
                spec: {storageClassName: %s, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
                """
                    .formatted(volumes.storageClass("scratch")));

    job = sandbox.apply(manifest.argument("note-file", "/opt/flink/conf/config.yaml"));
    // The TaskManager's claim is bound a moment after its pod is made.
    run = job.awaitRunning("Unschedulable");

    assertThat(job.servingPod("jobmanager").json().findValuesAsText("claimName")).contains("own");
  }

  @Test
  @Order(2)
  void theTaskManagerHasItsGpuAndCanWriteToItsFreshDisk() {
    assertThat(
            job.servingPod("taskmanager")
                .json()
                .at("/spec/containers/0/resources/limits/example.com~1gpu")
                .asText())
        .isEqualTo("1");
    assertThat(inTaskManager("flink-main-container", "touch /scratch/file && ls /scratch"))
        .contains("file");
  }

  @Test
  @Order(3)
  void mainAndASidecarFindTheResourcesOptions() {
    assertThat(job.switchboard("v1").readNote("file").orElseThrow())
        .contains("onwards", "team.password");
    assertThat(inTaskManager("gateway", "cat /opt/flink/conf/*"))
        .contains("onwards")
        .doesNotContain("team.password", "hunter22");
  }

  @Test
  @Order(4)
  void itGoesOnInAnImageThatHasItsOwnUser() throws URISyntaxException {
    Manifest ownUser =
        manifest
            .label("v2")
            .image(OwnUserImage.load())
            .withoutOption("kubernetes.entry.path")
            .append(
                "/spec/podTemplate/spec/containers/0/env",
                "{name: ENABLE_BUILT_IN_PLUGINS, value: extra.jar}")
            .argument("note-env", "FLINK_HOME")
            .argument("note-file", "/opt/baton/conf/home/conf/config.yaml");

    Run next = sandbox.apply(ownUser).awaitRunAfter(run, "Unschedulable");

    assertIntact(job).hasRuns("v1", "v2").handsOver(run, next).repeatsNothing();
    assertThat(job.switchboard("v2").readNote("env")).contains("/opt/baton/conf/home");
    assertThat(job.switchboard("v2").readNote("file").orElseThrow()).contains("onwards");
    assertThat(inTaskManager("flink-main-container", "id && ls /opt/baton/conf/plugins/extra"))
        .contains("uid=9999(flink)", "extra.jar");
  }

  private String inTaskManager(String container, String script) {
    return sandbox.kubectl(
        "exec", job.servingPod("taskmanager").name(), "-c", container, "--", "sh", "-c", script);
  }

  private void giveTheNodeGpus() {
    patchNode("{\"op\": \"add\", \"path\": \"" + GPUS + "\", \"value\": \"2\"}");
    sandbox.repairAfterwards(() -> patchNode("{\"op\": \"remove\", \"path\": \"" + GPUS + "\"}"));
    Await.until(
        "the kubelet offers them",
        () ->
            Cluster.get("/api/v1/nodes/" + Node.NAME)
                .at("/status/allocatable/example.com~1gpu")
                .asText()
                .equals("2"));
  }

  private static void patchNode(String operation) {
    Cluster.kubectl(
        "patch",
        "node",
        Node.NAME,
        "--subresource=status",
        "--type=json",
        "--patch=[" + operation + "]");
  }
}
