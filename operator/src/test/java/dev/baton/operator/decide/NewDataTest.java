package dev.baton.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.config.SharedMounts;
import dev.baton.api.spec.RestartPolicy;
import dev.baton.operator.observation.RevisionView;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What new data in a watched ConfigMap does to a batch job. */
class NewDataTest {
  private final Scene scene = new Scene();

  @Test
  void itDoesNotStartARunningOneOver() {
    scene.batch = true;
    scene.running();

    assertThat(editScript().status.candidate()).isNull();
  }

  @Test
  void itDoesNotBringBackOneThatStaysDown() {
    scene.batch = true;
    scene.running().flinkSays("FAILED", null);

    assertThat(editScript().gone(1).status.candidate()).isNull();
  }

  @Test
  void oneThatStartsOverAnywayTakesIt() {
    scene.batch = true;
    scene.restartPolicy = RestartPolicy.ON_FAILURE;
    scene.running().flinkSays("FAILED", null);

    editScript().gone(1).gone(2);

    assertThat(scene.status.candidate().attempt().version().revision()).isEqualTo("v2");
  }

  private Scene editScript() {
    return scene.apply(
        "v2",
        new RevisionView(
            2,
            "/savepoints",
            List.of("configmap/script"),
            2,
            1,
            true,
            "v1",
            SharedMounts.UNKNOWN,
            Scene.TASK_MANAGER));
  }
}
