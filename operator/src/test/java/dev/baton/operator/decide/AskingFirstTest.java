package dev.baton.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.config.RolloutPolicy;
import dev.baton.api.migration.ApacheJob;
import dev.baton.api.spec.ChangedQueryState;
import dev.baton.api.spec.Promotion;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.JobTraits;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.Constraints;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.SubmitterState.Opening;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Manual promotion, checks that run no job, and changed queries. */
class AskingFirstTest {
  private final Scene scene = new Scene();
  private boolean opensOperators;

  private void policy(
      ChangedQueryState query, Promotion promotion, String promoted, String checkAgainst) {
    scene.rollout =
        new RolloutPolicy(
            query, promotion, promoted, Duration.ofMinutes(10), checkAgainst, opensOperators);
  }

  private void awaitPromotion() {
    policy(ChangedQueryState.REFUSE, Promotion.MANUAL, null, null);
    scene
        .running()
        .apply("v2")
        .candidateIsReady()
        .storageHas("/checkpoints/chk-1", 1, true)
        .after(Duration.ofDays(1));
  }

  @Test
  void theWaitDoesNotHideThatTheOldJobsCheckpointsFail() {
    awaitPromotion();

    scene
        .detailsAre(
            FlinkView.JobDetails.NONE.withCheckpointFailure(
                new FlinkView.CheckpointFailure("Checkpoint expired", scene.now, false)))
        .after(Duration.ofMinutes(1));

    assertThat(scene.status.reason()).isEqualTo("CheckpointsFailing");
    assertThat(scene.status.error()).contains("Checkpoint expired", "promot");
    assertThat(scene.flinkSays("RUNNING", 9L).status.reason()).isEqualTo("AwaitingPromotion");
  }

  @Test
  void aRevisionWaitsForItsPromotionAndIsCheckedAgainThen() {
    awaitPromotion();
    assertThat(scene.status.reason()).isEqualTo("AwaitingPromotion");
    assertThat(scene.decision.actions()).isEmpty();

    policy(ChangedQueryState.REFUSE, Promotion.MANUAL, "v2", null);
    scene.apply("v2").storageHas("/checkpoints/chk-9", 9, true);

    assertThat(scene.action(Action.Savepoint.class).stop()).isTrue();
  }

  @Test
  void aMissedPollDuringTheWaitDropsNothing() {
    awaitPromotion();

    scene.submitterHangs(2);

    assertThat(scene.status.candidate().attempt().number()).isEqualTo(2);
    assertThat(scene.status.upgradeFailure()).isNull();
  }

  @Test
  void aJobThatIsLostMeanwhileComesBackAsItWas() {
    awaitPromotion();

    scene.jobManagerIsDeleted().gone(1).gone(2).apply("v3");

    assertThat(scene.status.candidate().attempt().version().revision()).isEqualTo("v1");
  }

  @Test
  void aChangedQueryStallsUntilItsStateMayBeDropped() {
    scene
        .running()
        .apply("v2")
        .candidateIsReady()
        .queryHasChanged("/checkpoints/chk-1", "MAX(a) is added.");
    assertThat(scene.status.reason()).isEqualTo("StateIncompatible");
    assertThat(scene.status.error())
        .contains("MAX(a) is added", "changedQueryState")
        .doesNotContain("uid");

    policy(ChangedQueryState.DROP, Promotion.AUTOMATIC, null, null);
    scene
        .gone(2)
        .apply("v2")
        .candidateIsReady()
        .queryHasChanged("/checkpoints/chk-1", "MAX(a) is added.");
    scene.stopsWithSavepoint().queryHasChanged(Scene.SAVEPOINT, "MAX(a) is added.");

    assertThat(scene.action(Action.Release.class).changedQueryState())
        .isEqualTo(ChangedQueryState.DROP);
    assertThat(scene.events).contains("StateDropped");
  }

  private void beginCheck() {
    FlinkDeploymentStatus live = new Scene().running().status;
    policy(ChangedQueryState.REFUSE, Promotion.AUTOMATIC, null, "live");
    scene.suspended = true;
    scene.constraints = new Constraints(true, new ApacheJob.Absent(), false, live, List.of());
    scene.listener =
        (status, at) -> {
          assertThat(status.current()).isNull();
          assertThat(status.clusters()).noneMatch(cluster -> cluster.state() == ClusterState.UP);
        };
    Action.Search search = scene.apply("v2").submitterHolds(List.of()).action(Action.Search.class);
    assertThat(search.run().jobId()).isEqualTo(live.current().attempt().jobId());
    assertThat(search.checks())
        .isEqualTo(
            new Action.Checks(
                true,
                ChangedQueryState.REFUSE,
                true,
                opensOperators ? Duration.ofMinutes(5) : null));
  }

  @ParameterizedTest
  @CsvSource({"false,false", "true,false", "false,true", "true,true"})
  void aCheckExpectsTheSnapshotThatTheUpgradeWouldTake(boolean nativeOnly, boolean heapTimers) {
    Scene live = new Scene();
    live.traits = new JobTraits(nativeOnly, heapTimers, false, live.sources, 1, List.of(), false);
    policy(ChangedQueryState.REFUSE, Promotion.AUTOMATIC, null, "live");
    scene.suspended = true;
    scene.constraints =
        new Constraints(true, new ApacheJob.Absent(), false, live.running().status, List.of());

    Action.Search check = scene.apply("v2").submitterHolds(List.of()).action(Action.Search.class);
    Action.Search upgrade = live.apply("v2").candidateIsReady().action(Action.Search.class);

    assertThat(check.run().next()).isEqualTo(upgrade.run().next());
  }

  @Test
  void aCheckThatPassesStartsNoClusterAndNoJob() {
    beginCheck();

    scene.storageHas("/checkpoints/chk-1", 1, true).gone(1).after(Duration.ofHours(1));

    assertThat(scene.status.ready()).isTrue();
    assertThat(scene.status.reason()).isEqualTo("CheckPassed");
    assertThat(scene.status.clusters()).isEmpty();
  }

  @Test
  void aCheckThatOpensOperatorsSaysWhatItHasNotTried() {
    opensOperators = true;
    beginCheck();

    scene.opens(new Opening(2, List.of(), List.of("Not opened: 'Kafka'."))).gone(1);

    assertThat(scene.status.reason()).isEqualTo("CheckPassed");
    assertThat(scene.status.passedCheck().openedOperators()).isEqualTo(2);
    assertThat(scene.status.passedCheck().message())
        .endsWith("2 stateful operators have opened. Not opened: 'Kafka'.");
  }

  @Test
  void anOperatorThatDoesNotOpenFailsTheCheck() {
    opensOperators = true;
    beginCheck();

    scene.opens(new Opening(1, List.of("'totals' fails in open()"), List.of()));
    scene.gone(1).after(Duration.ofHours(1));

    assertThat(scene.status.reason()).isEqualTo("OpenFailed");
    assertThat(scene.status.upgradeFailure().message()).contains("'totals' fails in open().");
    assertThat(scene.status.clusters()).isEmpty();
  }

  @Test
  void aSubmitterThatIgnoresTheRequestToOpenFailsTheCheck() {
    opensOperators = true;
    beginCheck();

    scene.storageHas("/checkpoints/chk-1", 1, true).gone(1);

    assertThat(scene.status.reason()).isEqualTo("OpenFailed");
    assertThat(scene.status.passedCheck()).isNull();
  }

  @Test
  void anUpgradeOpensNoOperatorWhateverItsSpecSays() {
    opensOperators = true;
    scene.running();
    policy(ChangedQueryState.REFUSE, Promotion.AUTOMATIC, null, "live");

    scene.apply("v2").candidateIsReady();

    assertThat(scene.action(Action.Search.class).checks().openWithin()).isNull();
  }

  @Test
  void aCheckThatFailsIsNotRepeated() {
    beginCheck();

    scene.answers("the bucket is gone", null, null, List.of()).gone(1).after(Duration.ofHours(1));

    assertThat(scene.status.reason()).isEqualTo("StorageUnreachable");
    assertThat(scene.status.clusters()).isEmpty();
  }
}
