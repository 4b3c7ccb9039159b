package dev.baton.e2e.nodes;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static dev.baton.e2e.harness.ThreeNodes.SECOND;
import static dev.baton.e2e.harness.ThreeNodes.THIRD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Node;
import dev.baton.e2e.harness.Pod;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import dev.baton.e2e.harness.ThreeNodes;
import dev.baton.examples.ledger.audit.Run;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * A node is cut off or powered off under three jobs, with Flink's and Kubernetes' default timeouts.
 */
@Full
@Isolated
@Scenario
class BrokenNodeIT {
  static final List<String> PARTITIONS = ThreeNodes.PARTITIONS;

  @RegisterExtension
  @Order(1)
  final ThreeNodes nodes = new ThreeNodes(Flink.V2_2);

  @RegisterExtension
  @Order(2)
  final Sandbox sandbox = new Sandbox();

  private int restarts;

  @ParameterizedTest
  @Order(1)
  @FieldSource("PARTITIONS")
  void noJobRunsTwiceThroughAPartition(String from) {
    List<DeployedJob> jobs = placeJobs();
    Pod taskManager = sandbox.job("task-manager").servingPod("taskmanager");
    sandbox.repairAfterwards(() -> ThreeNodes.heal(THIRD));

    ThreeNodes.cut(THIRD, from);
    if (!from.equals("nodes")) {
      Await.until("Kubernetes has lost the node", () -> ThreeNodes.isLost(THIRD));
    }
    if (from.equals("nodes")) {
      Await.until("the silent TaskManager is replaced", () -> !Node.runsJvm(taskManager));
    } else if (from.equals("all")) {
      sandbox.job("task-manager").awaitEvent("TaskManagerAdded");
      awaitNewRecords(sandbox.job("task-manager"));
      assertThat(sandbox.job("whole").awaitReason("NodeLost").message())
          .contains(THIRD, "kubectl delete pod");
      assertThat(taskManager.evict().succeeded()).as("nothing is left to wait for").isTrue();
    } else {
      jobs.forEach(BrokenNodeIT::awaitNewRecords);
    }
    ThreeNodes.heal(THIRD);

    jobs.forEach(this::isBack);
  }

  @Test
  @Order(2)
  void jobsComeBackWithTheirNewestStateOnceTheNodeIsRemoved() {
    List<DeployedJob> jobs = placeJobs();
    jobs.forEach(BrokenNodeIT::awaitUnwrittenRecords);
    List<Long> checkpointed =
        jobs.stream().map(job -> job.awaitCheckpointed(job.awaitRunning())).toList();

    ThreeNodes.remove(THIRD);
    List<Integer> repeatedBefore =
        jobs.stream().map(job -> job.ledger().repeated().size()).toList();

    for (int i = 0; i < jobs.size(); i++) {
      isBack(jobs.get(i));
      long covered = checkpointed.get(i);
      assertThat(jobs.get(i).ledger().repeated().stream().skip(repeatedBefore.get(i)))
          .allMatch(number -> number > covered);
    }
  }

  /** Each job is named after its part that is on the third node. */
  private List<DeployedJob> placeJobs() {
    Map<String, List<String>> places =
        new TreeMap<>(
            Map.of(
                "whole",
                List.of(THIRD, THIRD),
                "job-manager",
                List.of(THIRD, SECOND),
                "task-manager",
                List.of(SECOND, THIRD)));
    places.forEach(
        (name, place) -> {
          if (!sandbox.job(name).exists() || !placeOf(sandbox.job(name)).equals(place)) {
            sandbox.apply(
                sandbox
                    .manifest(name, Flink.V2_2)
                    .preferring(place.get(0), place.get(1))
                    .with("/spec/restartNonce", ++restarts));
          }
        });
    places.forEach(
        (name, place) -> {
          sandbox.job(name).awaitRunning();
          sandbox.job(name).awaitOneCluster(1);
          assertThat(placeOf(sandbox.job(name))).isEqualTo(place);
        });
    return places.keySet().stream().map(sandbox::job).toList();
  }

  private static List<String> placeOf(DeployedJob job) {
    return job.pods().stream()
        .filter(
            pod ->
                pod.cluster().equals(job.status().cluster())
                    && !pod.component().equals("submitter"))
        .map(Pod::node)
        .toList();
  }

  private void isBack(DeployedJob job) {
    awaitNewRecords(job);
    job.awaitRunning("NodeLost");
    assertIntact(job).hasOneWriterAtATime(job);
  }

  private static void awaitNewRecords(DeployedJob job) {
    Instant now = Instant.now();
    Await.until(
        job.name() + " writes",
        () -> job.ledger().runs().stream().anyMatch(run -> run.end().isAfter(now)));
  }

  /**
   * After a partition a job first repeats what it had written, and its checkpoints cover less than
   * its output.
   */
  private static void awaitUnwrittenRecords(DeployedJob job) {
    long highest = highest(job);
    Await.until(job.name() + " has caught up", () -> highest(job) > highest);
  }

  private static long highest(DeployedJob job) {
    return job.ledger().runs().stream().mapToLong(Run::highest).max().orElse(0);
  }
}
