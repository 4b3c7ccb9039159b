package dev.baton.operator.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.StatusCondition;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UpgradeLimiterTest {
  private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

  private final UpgradeLimiter turns = new UpgradeLimiter(1);
  private final List<String> woken = new ArrayList<>();

  @Test
  void turnsGoInTheOrderOfAskingAsClustersEnd() {
    assertThat(Stream.of("a", "b", "c", "d", "b").map(this::ask))
        .containsExactly(true, false, false, false, false);
    turns.settle("a", status(2, false), NOW);
    turns.settle("c", status(1, false), NOW);
    assertThat(woken).isEmpty();

    turns.settle("a", status(1, false), NOW);
    turns.leave("b");

    assertThat(woken).containsExactly("b", "d");
    assertThat(turns.inFlight()).isEqualTo(1);
  }

  @Test
  void aDrainComesBeforeTheUpgradesThatWait() {
    ask("a");
    ask("b");
    turns.ask("c", true, () -> woken.add("c"));

    turns.leave("a");
    turns.leave("c");

    assertThat(woken).containsExactly("c", "b");
  }

  @Test
  void aStalledUpgradeHoldsUpTheOthersOnlyForAWhile() {
    ask("a");
    ask("b");
    turns.settle("a", status(2, true), NOW.plus(UpgradeLimiter.STALLED_LIMIT));
    assertThat(woken).isEmpty();

    turns.settle("a", status(2, true), NOW.plus(UpgradeLimiter.STALLED_LIMIT).plusSeconds(1));

    assertThat(woken).containsExactly("b");
  }

  @Test
  void aNewLeaderCountsTheUpgradesThatItFinds() {
    turns.restore(() -> Stream.of(upgrading("a")), NOW);

    assertThat(ask("b")).isFalse();
  }

  @Test
  void aTurnOverTheLimitIsNotKeptForTheNextUpgrade() {
    turns.restore(() -> Stream.of(upgrading("a"), upgrading("b")), NOW);

    assertThat(turns.mayBegin("a")).isFalse();
    assertThat(ask("a")).isFalse();
    turns.leave("b");
    assertThat(turns.mayBegin("a")).isTrue();
  }

  @Test
  void aTurnFoundByANewLeaderEndsIfItsResourceNeverShows() {
    turns.restore(() -> Stream.of(upgrading("gone")), NOW);
    ask("b");

    turns.restore(Stream::of, NOW.plus(UpgradeLimiter.STALLED_LIMIT).plusSeconds(1));

    assertThat(woken).containsExactly("b");
  }

  @Test
  void aTurnFoundByANewLeaderLastsWhileItsResourceUsesIt() {
    turns.restore(() -> Stream.of(upgrading("a")), NOW);
    assertThat(turns.held("a")).isTrue();
    ask("b");

    turns.restore(Stream::of, NOW.plus(UpgradeLimiter.STALLED_LIMIT).plusSeconds(1));

    assertThat(woken).isEmpty();
  }

  private static FlinkDeployment upgrading(String uid) {
    FlinkDeployment upgrading = new FlinkDeployment();
    upgrading.setMetadata(new ObjectMetaBuilder().withUid(uid).build());
    upgrading.setStatus(status(2, false));
    return upgrading;
  }

  private boolean ask(String uid) {
    return turns.ask(uid, false, () -> woken.add(uid));
  }

  private static FlinkDeploymentStatus status(int clusters, boolean stalled) {
    return new KubernetesSerialization()
        .convertValue(
            Map.of(
                "clusters",
                Collections.nCopies(clusters, Cluster.of(1, "r", ClusterState.UP)),
                "conditions",
                stalled
                    ? List.of(new StatusCondition("Stalled", "True", "ImagePullFailed", "", 1, NOW))
                    : List.of()),
            FlinkDeploymentStatus.class);
  }
}
