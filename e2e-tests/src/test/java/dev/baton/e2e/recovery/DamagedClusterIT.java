package dev.baton.e2e.recovery;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Node;
import dev.baton.e2e.harness.PortForward;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.examples.ledger.audit.Run;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Something happens to the cluster of a job that runs. */
@Full
@Scenario
class DamagedClusterIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private DeployedJob job;
  private Run run;

  @Test
  @Order(1)
  void starts() {
    job = sandbox.apply(sandbox.manifest("ledger", Flink.V1_20).shortHeartbeats());
    run = job.awaitRunning();
    job.awaitOneCluster(1);
  }

  @Test
  @Order(2)
  void deletedObjectsComeBackWithoutARestart() {
    Instant since = Instant.now();
    job.await("the end of the start", status -> status.phase().equals("Running"));
    List<String> objects =
        job.children().stream()
            .filter(
                child ->
                    child.matches("(services|configmaps|controllerrevisions)/.*")
                        && !child.endsWith("-submitter"))
            .filter(
                child ->
                    !child.matches("controllerrevisions/.*-(jm|tm)-.*")) // the StatefulSets' own
            .toList();
    assertThat(objects).hasSize(4);

    for (String object : objects) {
      sandbox.kubectl("delete", object, "--wait=false");
      Await.until(object + " is back", () -> job.children().contains(object));
    }

    assertThat(job.rest("/jobs/overview")).contains(run.jobId());
    job.assertUndisturbed(run, since);
  }

  @Test
  @Order(3)
  void editedObjectsArePutRightWithoutARestart() {
    Instant since = Instant.now();
    String configMap =
        job.children().stream()
            .filter(child -> child.startsWith("configmaps/"))
            .findFirst()
            .orElseThrow();

    isUndone(
        "services/ledger-rest",
        "{.spec.selector}",
        "{\"spec\":{\"selector\":{\"app\":\"other\"}}}");
    isUndone(configMap, "{.data}", "{\"data\":{\"config.yaml\":\"rest.port: 1\"}}");
    isUndone(statefulSetOf("taskmanager"), "{.spec.replicas}", "{\"spec\":{\"replicas\":2}}");

    job.awaitOneCluster(1);
    job.assertUndisturbed(run, since);
  }

  @Test
  @Order(4)
  void aTaskManagerDies() {
    long checkpointed = job.awaitCheckpointed(run);
    Node.killJvm(job.servingPod("taskmanager"));
    Instant killed = Instant.now();

    Await.until(
        "records flow again",
        () ->
            job.ledger().runs().stream().anyMatch(any -> any.end().isAfter(killed.plusSeconds(1))));
    run = job.awaitRunning();
    assertIntact(job);
    assertThat(job.ledger().repeated()).allMatch(number -> number > checkpointed);
  }

  @Test
  @Order(5)
  void onlyTheJobManagersProcessDies() {
    recoversFrom(() -> Node.killJvm(job.servingPod("jobmanager")));
  }

  @Test
  @Order(6)
  void theJobIsCancelledBehindTheOperatorsBack() {
    recoversFrom(
        () -> {
          try (PortForward forward = job.portForward()) {
            forward.rest("/jobs/" + run.jobId() + "?mode=cancel", "-XPATCH");
          }
        });
  }

  @Test
  @Order(7)
  void bothStatefulSetsAreDeleted() {
    recoversFrom(
        () ->
            sandbox.kubectl(
                "delete",
                statefulSetOf("jobmanager"),
                statefulSetOf("taskmanager"),
                "--wait=false"));
  }

  private void recoversFrom(Runnable fault) {
    long checkpointed = job.awaitCheckpointed(run);
    fault.run();
    run = job.awaitRunAfter(run);

    assertIntact(job).resumesAfter(checkpointed, run);
    job.awaitOneCluster(1);
  }

  private void isUndone(String object, String field, String patch) {
    String read = "--output=jsonpath=" + field;
    String before = sandbox.kubectl("get", object, read);
    assertThat(sandbox.kubectl("patch", object, "--type=merge", "-p", patch, read))
        .isNotEqualTo(before);
    Await.untilAsserted(
        object + " is put right",
        () -> assertThat(sandbox.kubectl("get", object, read)).isEqualTo(before));
  }

  private String statefulSetOf(String component) {
    return "statefulsets/"
        + job.servingPod(component).json().at("/metadata/ownerReferences/0/name").asText();
  }
}
