package dev.baton.e2e.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.e2e.harness.Await;
import dev.baton.e2e.harness.DeployedJob;
import dev.baton.e2e.harness.Flink;
import dev.baton.e2e.harness.Full;
import dev.baton.e2e.harness.Manifest;
import dev.baton.e2e.harness.Release;
import dev.baton.e2e.harness.Sandbox;
import dev.baton.testjob.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** The last savepoint is taken however the resource is deleted. */
@Full
@Isolated
class SavepointOnDeletionIT {
  private static final String OPTION = "kubernetes.operator.job.savepoint-on-deletion";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void inTheForeground() throws IOException {
    DeployedJob job = sandbox.apply(manifest().option(OPTION, "true"));
    job.awaitRunning();
    // A real savepoint takes longer than Kubernetes needs to end the pods.
    job.switchboard("v1").switchOn(Fault.HOLD_SAVEPOINTS);

    sandbox.kubectl("delete", "batondep", "ledger", "--cascade=foreground", "--wait=false");
    Await.throughout(
        Duration.ofSeconds(5),
        "the pods wait for the savepoint",
        () ->
            assertThat(job.pods("taskmanager"))
                .singleElement()
                .matches(pod -> !pod.isTerminating(), "is not being deleted"));
    job.switchboard("v1").switchOff(Fault.HOLD_SAVEPOINTS);
    job.deleteAndAwaitNothingLeft();

    assertThat(savepoints(job)).as("savepoints").hasSize(1);
  }

  @Test
  void whileAnInvalidSpecNoLongerAsksForIt() throws IOException {
    Release.borrowedFor(sandbox).upgrade("--set=webhook.enabled=false");
    DeployedJob job = sandbox.apply(manifest().option(OPTION, "true"));
    job.awaitRunning();
    sandbox
        .apply(manifest().with("/spec/taskManager/resource/memory", "lots"))
        .awaitStalled("InvalidSpec");

    job.deleteAndAwaitNothingLeft();

    assertThat(savepoints(job)).as("savepoints").hasSize(1);
  }

  private Manifest manifest() {
    return sandbox.manifest("ledger", Flink.V2_2);
  }

  private static List<Path> savepoints(DeployedJob job) throws IOException {
    try (Stream<Path> files = Files.walk(job.state().resolve("savepoints"))) {
      return files.filter(file -> file.endsWith("_metadata")).toList();
    }
  }
}
