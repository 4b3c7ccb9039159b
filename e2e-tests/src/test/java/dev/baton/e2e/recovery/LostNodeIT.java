package dev.baton.e2e.recovery;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Node;
import dev.baton.e2e.harness.Operator;
import dev.baton.e2e.harness.Pod;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.examples.ledger.audit.Run;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** The node stops answering, so Kubernetes can never confirm that its pods are gone. */
@Full
@Isolated
class LostNodeIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void itsPodsAreGivenUpOnUnlessTheSpecSaysToWait() {
    DeployedJob job = sandbox.apply(evictedAtOnce("ledger"));
    DeployedJob patient =
        sandbox.apply(evictedAtOnce("patient").with("/spec/job/lostNodePolicy", "Wait"));
    Run run = job.awaitRunning();
    Run patientRun = patient.awaitRunning();
    job.awaitOneCluster(1);
    patient.awaitOneCluster(1);
    long checkpointed = job.awaitCheckpointed(run);
    long patientCheckpointed = patient.awaitCheckpointed(patientRun);
    List<Pod> lost = job.pods();
    List<Pod> awaited = patient.pods();

    sandbox.repairAfterwards(Operator::leader);
    sandbox.repairAfterwards(Node::thawKubelet);
    Node.freezeKubelet();
    lost.forEach(Node::killJvm);
    awaited.forEach(Node::killJvm);

    // With one node, no replacement can start before that node is back.
    String[] noNode = {"NodeLost", "Unschedulable", "PodNotStarting", "NotReadyInTime"};
    assertThat(patient.awaitReason("NodeLost", noNode).message())
        .contains(Node.NAME)
        .containsAnyOf(awaited.stream().map(Pod::name).toArray(String[]::new));
    Await.untilAsserted(
        "the lost pods are removed",
        () -> assertThat(uids(job.pods())).doesNotContainAnyElementsOf(uids(lost)));
    assertThat(job.awaitEvent("PodForced")).contains(Node.NAME);
    Await.throughout(
        Duration.ofSeconds(10),
        "the patient job's pods stay",
        () -> assertThat(uids(patient.pods())).containsAll(uids(awaited)));

    Node.thawKubelet();
    Run next = job.awaitRunAfter(run, noNode);
    Run patientNext = patient.awaitRunAfter(patientRun, noNode);
    assertIntact(job).hasRuns("v1", "v1").resumesAfter(checkpointed, next);
    assertIntact(patient).hasRuns("v1", "v1").resumesAfter(patientCheckpointed, patientNext);
  }

  /** Kubernetes would otherwise wait five minutes before it evicts a pod. */
  private Manifest evictedAtOnce(String name) {
    return sandbox
        .manifest(name, Flink.V2_2)
        .shortHeartbeats()
        .with("/spec/podTemplate/spec/terminationGracePeriodSeconds", 5)
        .append(
            "/spec/podTemplate/spec/tolerations",
            "{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 1}");
  }

  private static List<String> uids(List<Pod> pods) {
    return pods.stream().map(Pod::uid).toList();
  }
}
