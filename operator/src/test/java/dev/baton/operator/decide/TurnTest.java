package dev.baton.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.status.Purpose;
import dev.baton.operator.observation.Constraints;
import org.junit.jupiter.api.Test;

class TurnTest {
  private final Scene scene = new Scene();

  TurnTest() {
    scene.constraints = Constraints.FREE.withTurn(false);
  }

  @Test
  void anUpgradeWaitsWithNoSecondClusterAndSaysSo() {
    scene.running().apply("v2");
    assertThat(scene.status.reason()).isEqualTo("WaitingForTurn");
    assertThat(scene.status.clusters()).hasSize(1);
    assertThat(scene.decision.awaitsTurn()).isTrue();

    scene.constraints = Constraints.FREE;
    assertThat(scene.settle().status.candidate().attempt().purpose()).isEqualTo(Purpose.UPGRADE);
  }

  @Test
  void aRecoveryNeverWaits() {
    scene.running().apply("v2").jobManagerIsDeleted();

    assertThat(scene.status.candidate().attempt().purpose()).isEqualTo(Purpose.RECOVERY);
  }

  @Test
  void theChangeToAJobThatKeepsFailingNeverWaits() {
    scene.running().flinkSays("RESTARTING", 1L).apply("v2");

    assertThat(scene.status.candidate().attempt().purpose()).isEqualTo(Purpose.UPGRADE);
  }
}
