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
import dev.baton.e2e.harness.Scenario;
import dev.baton.e2e.harness.Status;
import dev.baton.examples.ledger.audit.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** The node stops answering, so Kubernetes can never confirm that its pods are gone. */
@Full
@Isolated
@Scenario
class LostNodeIT {
  /** With one node, no replacement can start before that node is back. */
  private static final String[] NO_NODE = {
    "NodeLost", "Unschedulable", "PodNotStarting", "NotReadyInTime"
  };

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  /** Its JVMs run on, and answer. */
  private Stranded alive;

  /** Its JVMs are dead, which nobody can know. */
  private Stranded silent;

  /** The same, with {@code lostNodePolicy: Wait}. */
  private Stranded patient;

  private record Stranded(
      DeployedJob job, Run run, long checkpointed, Pod jobManager, Pod taskManager) {
    static Stranded of(DeployedJob job) {
      Run run = job.awaitRunning();
      job.awaitOneCluster(1);
      return new Stranded(
          job,
          run,
          job.awaitCheckpointed(run),
          job.servingPod("jobmanager"),
          job.servingPod("taskmanager"));
    }

    boolean has(Pod pod) {
      return job.pods().stream().anyMatch(each -> each.uid().equals(pod.uid()));
    }

    boolean hasBothPods() {
      return has(jobManager) && has(taskManager);
    }

    Instant lastRecord() {
      return job.ledger().run(run.jobId()).orElseThrow().end();
    }
  }

  @Test
  @Order(1)
  void aJobThatCanStillBeReachedIsCancelledBeforeAnyPodIsForced() {
    sandbox.apply(evictedAtOnce("alive"));
    sandbox.apply(evictedAtOnce("silent"));
    sandbox.apply(evictedAtOnce("patient").with("/spec/job/lostNodePolicy", "Wait"));
    alive = Stranded.of(sandbox.job("alive"));
    silent = Stranded.of(sandbox.job("silent"));
    patient = Stranded.of(sandbox.job("patient"));

    sandbox.repairAfterwards(Operator::leader);
    sandbox.repairAfterwards(Node::thawKubelet);
    Node.freezeKubelet();
    for (Stranded dead : List.of(silent, patient)) {
      Node.killJvm(dead.jobManager());
      Node.killJvm(dead.taskManager());
    }

    Await.until(
        "it stops writing, or loses a pod",
        () -> !alive.hasBothPods() || alive.lastRecord().isBefore(Instant.now().minusSeconds(10)));
    long written = alive.job().written(alive.run());
    Await.throughout(
        Duration.ofSeconds(3),
        "it writes no more",
        () ->
            assertThat(alive.job().written(alive.run())).as("its last record").isEqualTo(written));
  }

  @Test
  @Order(2)
  void aTaskManagerThatMayStillWriteIsNeverForced() {
    for (Stranded each : List.of(silent, patient)) {
      Status status =
          each.job()
              .await(
                  "it stalls, or loses a pod",
                  now ->
                      !each.hasBothPods() || (now.is("Stalled") && now.reason().equals("NodeLost")),
                  NO_NODE);
      assertThat(each.job().events("PodForced")).as("forced pods").isEmpty();
      assertThat(status.message())
          .contains(Node.NAME, "kubectl delete pod", each.taskManager().name(), "--force");
    }

    Await.throughout(
        Duration.ofSeconds(25),
        "the pods outlast Flink's heartbeat and cancellation timeouts",
        () -> assertThat(List.of(silent, patient)).allMatch(Stranded::hasBothPods));
  }

  @Test
  @Order(3)
  void itsJobManagerFollowsItUnlessTheSpecSaysToWait() {
    for (Stranded each : List.of(silent, patient)) {
      sandbox.kubectl("delete", "pod", each.taskManager().name(), "--force");
    }

    Await.until("the JobManager is removed", () -> !silent.has(silent.jobManager()));
    assertThat(silent.job().awaitEvent("PodForced")).contains(Node.NAME);
    Await.throughout(
        Duration.ofSeconds(5),
        "the patient job's JobManager stays",
        () -> assertThat(patient.has(patient.jobManager())).isTrue());
  }

  @Test
  @Order(4)
  void allRecoverOnceThereIsANode() {
    Node.thawKubelet();

    for (Stranded each : List.of(alive, silent, patient)) {
      Run next = each.job().awaitRunAfter(each.run(), NO_NODE);
      assertIntact(each.job()).hasRuns("v1", "v1").resumesAfter(each.checkpointed(), next);
    }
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
}
