package dev.baton.api.pod;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.config.PolicySettings;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.Drain;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Session;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class EvictionHoldTest {
  private static final Instant FIRST = Instant.parse("2026-01-01T00:00:00Z");
  private static final FlinkDeploymentStatus SESSION =
      FlinkDeploymentStatus.blank(1, 1, Session.NEW)
          .withClusters(List.of(Cluster.of(1, "revision", ClusterState.UP)));
  private static final Drain TAKEN_UP =
      new Drain(1, List.of("node"), true, FIRST.plusSeconds(300), false, null);

  @Test
  void aRequestThatNoOperatorTakesUpGoesAheadSoon() {
    assertThat(holds(SESSION, 44)).isTrue();
    assertThat(holds(SESSION, 45)).isFalse();
  }

  @Test
  void aMoveHoldsItUntilTheTimeoutEvenIfTheOperatorHasDied() {
    assertThat(holds(SESSION.withDrain(TAKEN_UP), 299)).isTrue();
    assertThat(holds(SESSION.withDrain(TAKEN_UP), 300)).isFalse();
  }

  @Test
  void theNewClusterOfAMoveWaitsForItsOwnTurn() {
    FlinkDeploymentStatus moving =
        SESSION
            .withDrain(TAKEN_UP)
            .withClusters(List.of(Cluster.of(2, "revision", ClusterState.UP)));

    assertThat(
            EvictionHold.until(
                moving, 2, new EvictionRequest(FIRST, FIRST), FIRST.plusSeconds(100)))
        .contains(FIRST.plusSeconds(300));
  }

  @Test
  void nothingWaitsWithoutACause() {
    assertThat(holds(SESSION.withDrain(TAKEN_UP.withEvictionsGoAhead(true)), 1)).isFalse();
    assertThat(
            holds(
                SESSION.withClusters(List.of(Cluster.of(1, "revision", ClusterState.RETIRED))), 1))
        .isFalse();
    assertThat(holds(SESSION.withSession(null), 1)).isFalse();
    assertThat(holds(SESSION.withAcceptedSettings(Map.of(PolicySettings.DRAIN_TIMEOUT, "0 s")), 0))
        .isFalse();
  }

  @Test
  void aRepeatedRequestKeepsItsTimeAndALaterDrainGetsItsOwn() {
    Optional<EvictionRequest> noted = Optional.of(new EvictionRequest(FIRST, FIRST));

    assertThat(EvictionRequest.after(noted, FIRST.plusSeconds(5))).isEqualTo(noted.get());
    assertThat(EvictionRequest.after(noted, FIRST.plusSeconds(500)))
        .isEqualTo(new EvictionRequest(FIRST, FIRST.plusSeconds(500)));
    assertThat(EvictionRequest.after(noted, FIRST.plusSeconds(700)).first())
        .isEqualTo(FIRST.plusSeconds(700));
  }

  private static boolean holds(FlinkDeploymentStatus status, int second) {
    return EvictionHold.until(
            status, 1, new EvictionRequest(FIRST, FIRST), FIRST.plusSeconds(second))
        .isPresent();
  }
}
