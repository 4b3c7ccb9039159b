package dev.baton.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.operator.decide.model.Decision;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class PrunedStatusTest {
  @Test
  void aStatusThatLacksItsRunNeverReadsAsAFirstStart() {
    Scene scene = new Scene().running();
    FlinkDeploymentStatus whole = scene.status;
    scene.status = whole.withCurrent(null);
    scene.after(Duration.ofMinutes(1)).apply("v2");

    assertThat(scene.status.reason()).isEqualTo("StatusLost");
    assertThat(scene.status.clusters()).isEqualTo(whole.clusters());
    assertThat(scene.decision.children()).isEqualTo(Decision.Children.LEAVE);
  }
}
