package dev.baton.e2e.access;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Operator;
import dev.baton.e2e.harness.Release;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** The chart's account for jobs has rights only while one needs them, and only for its own use. */
@Full
@Isolated
@Scenario
class JobAccountIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private DeployedJob job;

  @Test
  @Order(1)
  void itHasNoRightToConfigMaps() {
    Release.borrowedFor(sandbox)
        .upgrade(
            "--set=jobServiceAccount.namespaces={default,"
                + Operator.NAMESPACE
                + ","
                + sandbox.namespace()
                + "}");

    assertThat(rights(sandbox.namespace())).as("its rights").isEmpty();
    assertThat(rights(Operator.NAMESPACE)).as("its rights in Baton's namespace").isEmpty();
  }

  @Test
  @Order(2)
  void aHighlyAvailableJobGetsWhatItNeeds() {
    job =
        sandbox.apply(
            sandbox
                .manifest("ledger", Flink.V2_2)
                .with("/spec/serviceAccount", "flink")
                .option("high-availability.type", "kubernetes")
                .option("high-availability.storageDir", "file:///state/ledger/ha"));

    job.awaitCheckpointed(job.awaitRunning());

    assertThat(
            sandbox.kubectl(
                "get",
                "configmaps",
                "--selector=type=flink-native-kubernetes",
                "-ojsonpath={.items[*].data}"))
        .as("the leader's address")
        .contains(job.servingPod("jobmanager").ip());
  }

  @Test
  @Order(3)
  void itsJobManagerCannotWriteAnotherConfigMap(@TempDir Path directory) throws IOException {
    sandbox.kubectl("create", "configmap", "neighbour", "--from-literal=script=harmless");
    String kubeconfig =
        "--kubeconfig=" + kubeconfigOf(job.servingPod("jobmanager").name(), directory);
    assertThat(sandbox.kubectl(kubeconfig, "auth", "whoami"))
        .contains(sandbox.namespace() + ":flink");

    assertThat(
            List.of(
                "patch configmap neighbour --patch={\"data\":{\"script\":\"harmful\"}}",
                "delete configmap neighbour",
                "create configmap newcomer"))
        .filteredOn(
            command -> {
              List<String> line =
                  new ArrayList<>(List.of("kubectl", kubeconfig, "-n", sandbox.namespace()));
              line.addAll(List.of(command.split(" ", -1)));
              return Cluster.run(line.toArray(String[]::new)).succeeded();
            })
        .as("what it was allowed")
        .isEmpty();
  }

  @Test
  @Order(4)
  void aPodThatIsNotBatonsIsNotHeldToThatLimit(@TempDir Path directory) throws IOException {
    sandbox.kubectl(
        "run",
        "other-operators-job",
        "--image=localhost/no-such-image:1",
        "--overrides={\"spec\":{\"serviceAccountName\":\"flink\"}}");
    String kubeconfig = "--kubeconfig=" + kubeconfigOf("other-operators-job", directory);

    assertThat(sandbox.kubectl(kubeconfig, "create", "configmap", "its-leader"))
        .contains("created");
    sandbox.kubectl("delete", "pod", "other-operators-job", "--force");
  }

  @Test
  @Order(5)
  void theRightsGoWithTheJob() {
    job.deleteAndAwaitNothingLeft();

    Await.untilAsserted(
        "it has no right left", () -> assertThat(rights(sandbox.namespace())).isEmpty());
  }

  private static List<String> rights(String namespace) {
    String account = "--as=system:serviceaccount:" + namespace + ":flink";
    return Stream.of("get", "list", "watch", "create", "update", "patch", "delete")
        .filter(
            verb ->
                Cluster.run(
                        "kubectl", "-n", namespace, "auth", "can-i", verb, "configmaps", account)
                    .succeeded())
        .toList();
  }

  /** With a token like the one that the kubelet mounts in the pod. */
  private Path kubeconfigOf(String pod, Path directory) throws IOException {
    String token =
        sandbox.kubectl(
            "create", "token", "flink", "--bound-object-kind=Pod", "--bound-object-name=" + pod);
    JsonNode config =
        Cluster.yaml(Cluster.kubectl("config", "view", "--minify", "--flatten", "-ojson"));
    ((ObjectNode) config.at("/users/0")).putObject("user").put("token", token.strip());
    return Files.writeString(directory.resolve("kubeconfig"), config.toString());
  }
}
