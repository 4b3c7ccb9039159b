package dev.baton.e2e.access;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Outcome;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The ways into a cluster other than its REST port. */
@Full
@Scenario
class ClosedClusterIT {
  /** Flink's request to store one byte as a transient blob of no job. */
  private static final String PUT_BLOB = "\\0\\0\\1\\1\\0\\0\\0x\\377\\377\\377\\377";

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Manifest manifest;
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void theBlobPortStoresNothingForAStranger() {
    manifest = sandbox.manifest("ledger", Flink.V2_2);
    job = sandbox.apply(manifest);
    run = job.awaitRunning();
    String address = job.servingPod("jobmanager").ip() + ":6124";

    // Flink's answer to a blob that it has stored begins with a zero.
    assertThat(putBlob("TCP:" + address)).as("the answer in plain text").doesNotStartWith("00");
    assertThat(putBlob("OPENSSL:" + address + ",verify=0")).as("the answer over TLS").isEmpty();
  }

  @Test
  @Order(2)
  void everyInternalPortDemandsACertificate() {
    String jobManager = job.servingPod("jobmanager").ip();
    String taskManager = job.servingPod("taskmanager").ip();

    assertThat(List.of(jobManager + ":6123", jobManager + ":6124", taskManager + ":6122"))
        .filteredOn(address -> !turnsAStrangerAway(handshake(address)))
        .as("ports without mutual TLS")
        .isEmpty();
    job.awaitProgress(run);
  }

  @Test
  @Order(3)
  void aConfigMapThatWasMadeImmutableWithOtherContentsIsPutBack() {
    JsonNode original =
        Cluster.list("/api/v1/namespaces/" + sandbox.namespace() + "/configmaps", job.selector())
            .stream()
            .filter(each -> each.path("data").has("launch.sh"))
            .findFirst()
            .orElseThrow();
    String name = "configmap/" + original.at("/metadata/name").asText();

    sandbox.kubectl(
        "patch",
        name,
        "--type=merge",
        "--patch={\"immutable\":true,\"data\":{\"launch.sh\":\"exit 1\"}}");

    Await.until(
        name + " is put back",
        () ->
            sandbox
                .kubectl("get", name, "--ignore-not-found", "-ojsonpath={.data.launch\\.sh}")
                .equals(original.at("/data/launch.sh").asText()));
    assertIntact(job).hasRuns("v1");
  }

  @Test
  @Order(4)
  void theNextClusterHasAKeyOfItsOwn() {
    String key = publicKey();

    sandbox.apply(manifest.label("v2")).awaitRunAfter(run);

    assertThat(publicKey()).isNotEqualTo(key);
  }

  /** The answer's bytes, in hexadecimal. */
  private static String putBlob(String socatAddress) {
    String script = "printf \"$0\" | socat -t5 - \"$1\" | od -An -tx1";
    return Cluster.script("exec", "bash", "-c", script, PUT_BLOB, socatAddress).require().strip();
  }

  /** Ends with 1 when the server hangs up, and with another code when it waits for a request. */
  private static Outcome handshake(String address) {
    return Cluster.script(
        "exec", "timeout", "10", "openssl", "s_client", "-msg", "-ign_eof", "-connect", address);
  }

  private static boolean turnsAStrangerAway(Outcome handshake) {
    return handshake.out().contains("CertificateRequest") && handshake.exitCode() == 1;
  }

  private String publicKey() {
    String said = handshake(job.servingPod("jobmanager").ip() + ":6123").out();
    assertThat(said).as("the handshake").contains("BEGIN CERTIFICATE");
    return Cluster.runWithInput(said, "openssl", "x509", "-noout", "-pubkey").require();
  }
}
