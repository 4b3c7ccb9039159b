package dev.baton.e2e.nodes;

import static dev.baton.e2e.harness.LedgerAssert.assertIntact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.Cluster;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Node;
import dev.baton.e2e.harness.Outcome;
import dev.baton.e2e.harness.Plugin;
import dev.baton.e2e.harness.Pod;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.e2e.harness.Scenario;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Processes that freeze or crash, with Flink's default heartbeats. */
@Full
@Scenario
class HungProcessIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private final Map<String, Pod> frozen = new HashMap<>();
  private final Map<String, Integer> writers = new HashMap<>();

  @Test
  @Order(1)
  void aTaskManagerIsEndedBeforeFlinkGivesItsTasksToAnother() {
    // This scheduler does not wait for a replacement, and goes on with the TaskManager that is
    // left.
    sandbox.apply(
        sandbox
            .manifest("one-of-two", Flink.V2_2)
            .parallelism(2)
            .option("taskmanager.numberOfTaskSlots", "1")
            .option("jobmanager.scheduler", "adaptive"));
    sandbox.apply(sandbox.manifest("only-one", Flink.V2_2));
    sandbox.apply(sandbox.manifest("job-manager", Flink.V2_2));
    Await.until(
        "both TaskManagers run tasks",
        () -> sandbox.job("one-of-two").exists() && runsTasksOnBoth(sandbox.job("one-of-two")));
    freeze("one-of-two", "taskmanager");
    freeze("only-one", "taskmanager");
    freeze("job-manager", "jobmanager");

    isReplaced("one-of-two");
    assertThat(sandbox.job("one-of-two").awaitEvent("PodDeleted")).contains("heartbeats");
  }

  @Test
  @Order(2)
  void theOnlyTaskManagerIsReplaced() {
    isReplaced("only-one");
  }

  @Test
  @Order(3)
  void aJobManagerIsReplacedAndItsLastLogIsKept() {
    DeployedJob job = sandbox.job("job-manager");
    Pod pod = frozen.get(job.name());
    isReplaced(job.name());
    job.awaitOneCluster(1);

    assertThat(job.awaitEvent("JobLost")).contains(pod.name(), "exit code 137");
    Outcome log = Plugin.run(sandbox, "logs", job.name(), "-p");
    assertThat(log.require()).contains("Completed checkpoint");
    assertThat(log.err()).contains(pod.name(), "exit code 137");
  }

  private static boolean runsTasksOnBoth(DeployedJob job) {
    job.awaitRunning();
    return Cluster.yaml(job.rest("/overview")).path("slots-total").asInt() == 2
        && Cluster.yaml(job.rest("/overview")).path("slots-available").asInt() == 0;
  }

  private void freeze(String name, String component) {
    DeployedJob job = sandbox.job(name);
    job.awaitCheckpointed(job.awaitRunning());
    Pod pod = job.servingPod(component);
    sandbox.repairAfterwards(() -> Node.thawJvmIfAny(pod));
    Node.freezeJvm(pod);
    frozen.put(name, pod);
    writers.put(name, job.writers().size());
  }

  private void isReplaced(String name) {
    DeployedJob job = sandbox.job(name);
    Await.until(name + " has new tasks that write", () -> job.writers().size() > writers.get(name));
    assertThat(Node.runsJvm(frozen.get(name)))
        .as("whether the frozen process could still wake")
        .isFalse();
    job.awaitProgress(job.awaitRunning());
    assertIntact(job);
  }
}
