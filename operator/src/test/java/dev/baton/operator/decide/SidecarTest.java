package dev.baton.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.PodProblem;
import org.junit.jupiter.api.Test;

/** A sidecar's crash is reported as that, and not as a failure of the job. */
class SidecarTest {
  private final Scene scene = new Scene();

  @Test
  void aJobThatIsStartingIsNotSaidToRestart() {
    scene.apply("v1").candidateIsReady().storageIsEmpty();

    crashesBeside(scene.job("INITIALIZING", null));

    assertThat(scene.status.reason()).isEqualTo("Proving");
    assertThat(message()).contains("sidecar", "log-shipper").doesNotContain("restarting");
  }

  @Test
  void aJobThatRunsStaysReady() {
    scene.running();

    crashesBeside(scene.job("RUNNING", 1L));

    assertThat(scene.status.ready()).isTrue();
    assertThat(message()).contains("sidecar", "log-shipper");
  }

  private void crashesBeside(FlinkView job) {
    PodProblem crash =
        new PodProblem(PodProblem.Kind.SIDECAR, "Container log-shipper exited", false);
    scene.sees(1, new ClusterView(Scene.cluster(1, job).pods(), job, false, crash, null));
  }

  private String message() {
    return scene.status.condition("Ready").orElseThrow().message();
  }
}
