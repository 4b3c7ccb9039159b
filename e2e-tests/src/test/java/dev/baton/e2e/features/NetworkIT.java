package dev.baton.e2e.features;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Example;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Operator;
import dev.baton.e2e.harness.Release;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** The Ingress, the Service's options, and mutual TLS on the REST port. */
@Full
@Isolated
@Scenario
class NetworkIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private Example example;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void saysThatTheOperatorLacksACertificate() {
    String secret = Example.makeCertificates(sandbox);
    Cluster.runWithInput(secret, "kubectl", "-n", Operator.NAMESPACE, "apply", "-f-").require();
    sandbox.repairAfterwards(() -> Release.kubectl("delete", "secret", "example-certificates"));
    job = sandbox.job("network");
    example = Example.of(sandbox, "network").apply();

    job.await("the cause", status -> status.message().contains("operator.flinkTlsSecret"));
  }

  @Test
  @Order(2)
  void runsAndUpgradesOverMutualTls() {
    Release.borrowedFor(sandbox).upgrade("--set=operator.flinkTlsSecret=example-certificates");
    Run first = job.awaitRunning();

    example = example.replace("--label, v1", "--label, v2").apply();
    run = job.awaitRunAfter(first);

    assertIntact(job).hasRuns("v1", "v2").handsOver(first, run).repeatsNothing();
  }

  @Test
  @Order(3)
  void theNodePortAnswersOnlyToACertificate(@TempDir Path files) throws IOException {
    JsonNode secret = object("secret/example-certificates");
    for (String file : List.of("ca.crt", "tls.crt", "tls.key")) {
      Files.write(
          files.resolve(file), Base64.getDecoder().decode(secret.path("data").path(file).asText()));
    }
    String port = object("service/network-rest").at("/spec/ports/0/nodePort").asText();
    String node = job.servingPod("jobmanager").json().at("/status/hostIP").asText();
    String url = "https://jars:" + port + "/jobs/overview";
    String resolve = "jars:" + port + ":" + node;
    String authority = files.resolve("ca.crt").toString();

    Await.untilAsserted(
        "the job is listed",
        () ->
            assertThat(
                    Cluster.curl(
                            url,
                            "--resolve",
                            resolve,
                            "--cacert",
                            authority,
                            "--cert",
                            files.resolve("tls.crt").toString(),
                            "--key",
                            files.resolve("tls.key").toString())
                        .out())
                .contains(run.jobId()));
    assertThat(Cluster.curl(url, "--resolve", resolve, "--cacert", authority).succeeded())
        .isFalse();
  }

  @Test
  @Order(4)
  void theIngressLeadsToTheService() {
    JsonNode ingress = object("ingress/network");

    assertThat(ingress.at("/spec/ingressClassName").asText()).isEqualTo("nginx");
    assertThat(ingress.at("/spec/rules/0/host").asText())
        .isEqualTo("network." + sandbox.namespace() + ".example.com");
    assertThat(ingress.at("/spec/rules/0/http/paths/0/path").asText()).isEqualTo("/ui");
    assertThat(ingress.at("/spec/rules/0/http/paths/0/backend/service/name").asText())
        .isEqualTo("network-rest");
    assertThat(ingress.at("/metadata/annotations").toString()).contains("backend-protocol");
  }

  @Test
  @Order(5)
  void changingThemRestartsNothing() {
    Instant since = Instant.now();
    example =
        example
            .replace("example.com/owner:", "example.com/team:")
            .replace("NodePort", "ClusterIP")
            .replace("/ui", "/flink")
            .apply();
    Await.untilAsserted(
        "both follow",
        () -> {
          JsonNode service = object("service/network-rest");
          assertThat(service.at("/spec/type").asText()).isEqualTo("ClusterIP");
          assertThat(service.at("/metadata/annotations").toString())
              .contains("/team")
              .doesNotContain("/owner");
          assertThat(object("ingress/network").toString()).contains("/flink");
        });

    sandbox.kubectl(
        "patch",
        "batondep",
        "network",
        "--type=merge",
        "-p",
        "{\"spec\":{\"ingress\":null,\"flinkConfiguration\":{\"kubernetes.rest-service.exposed.type\":\"Headless_ClusterIP\"}}}");

    Await.untilAsserted(
        "the Ingress is gone and the Service is headless",
        () -> {
          assertThat(job.children()).noneMatch(child -> child.startsWith("ingresses/"));
          assertThat(object("service/network-rest").at("/spec/clusterIP").asText())
              .isEqualTo("None");
        });
    job.assertUndisturbed(run, since);
  }

  private JsonNode object(String name) {
    return Cluster.yaml(sandbox.kubectl("get", name, "-o=json"));
  }
}
