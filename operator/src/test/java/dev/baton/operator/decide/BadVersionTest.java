package dev.baton.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.spec.UpgradeMode;
import dev.baton.api.status.Attempt;
import dev.baton.api.status.PastRevision;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.Timeline;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.TaskFailure;
import dev.baton.operator.observation.TaskFailure.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What becomes of a version that passes the check and then fails, with the default policy. */
class BadVersionTest {
  private final Scene scene = new Scene();
  private final List<TaskFailure> failures = new ArrayList<>();

  /** v1 has been stopped for v2, and its standby is attempt 3. */
  private void stopForV2() {
    scene.standbyStarts = true;
    scene
        .running()
        .apply("v2")
        .candidateIsReady()
        .storageHas("/checkpoints/chk-1", 1, true)
        .stopsWithSavepoint();
  }

  private void releaseV2() {
    stopForV2();
    scene
        .storageHas(Scene.SAVEPOINT, 2, false)
        .sees(1, Scene.cluster(1, new FlinkView.Overview(2, 2, 0, null)));
  }

  private void fails(Kind kind, String cause, Long checkpointId) {
    failures.add(new TaskFailure(scene.now, kind, cause));
    flinkSays("RESTARTING", checkpointId);
  }

  private void flinkSays(String state, Long checkpointId) {
    int cluster = scene.status.current().attempt().cluster();
    scene.sees(
        cluster,
        Scene.cluster(
            cluster,
            scene
                .job(state, checkpointId)
                .withDetails(FlinkView.JobDetails.NONE.withFailures(List.copyOf(failures)))));
  }

  private void rollBack() {
    scene.storageHas(Scene.SAVEPOINT, 2, false);
    assertThat(scene.action(Action.Cancel.class).cluster()).isEqualTo(2);
    flinkSays("CANCELED", null);
    scene.storageHas(Scene.SAVEPOINT, 2, false);
    failures.clear();
  }

  private Attempt candidate() {
    return scene.status.candidate().attempt();
  }

  private void keepsFailingAfterItsFirstCheckpoint() {
    releaseV2();
    scene.flinkSays("RUNNING", 3L).gone(1).after(Duration.ofMinutes(3));
    for (int i = 0; i < 3; i++) {
      assertThat(scene.status.candidate()).isNull();
      scene.after(Duration.ofSeconds(10));
      fails(Kind.OTHER, "bug at offset " + i, 3L);
    }
  }

  @Test
  void theOldJobIsNotStoppedBeforeItsStandbyIsReady() {
    scene.standbyStarts = true;
    scene.listener =
        (status, at) -> {
          if (status.current() != null && status.current().stop() != null) {
            assertThat(status.standby().ready()).isTrue();
          }
        };
    stopForV2();

    assertThat(scene.status.standby().attempt())
        .extracting(Attempt::cluster, Attempt::number)
        .containsExactly(1, 3);
  }

  @Test
  void aFailureThatCannotPassIsUndoneAtFirstSightByTheStandby() {
    releaseV2();

    fails(Kind.PERMANENT, "StateMigrationException: no", null);
    rollBack();

    assertThat(scene.action(Action.Release.class))
        .extracting(Action.Release::attempt, Action.Release::restorePath)
        .containsExactly(3, Scene.SAVEPOINT);
    assertThat(scene.status.reason()).isEqualTo("RolledBack");
    assertThat(scene.status.error()).contains("StateMigrationException: no");
    assertThat(scene.status.history())
        .extracting(PastRevision::failure)
        .containsExactly(null, "RolledBack");
  }

  @Test
  void anyOtherIsUndoneWhenItRepeats() {
    releaseV2();

    fails(Kind.OTHER, "bug", null);
    assertThat(scene.status.candidate()).isNull();
    assertThat(scene.status.conditions().get(0).message())
        .contains("v1 comes back unless this one completes a checkpoint by 1970-01-01T00:05:00Z");

    scene.after(Duration.ofSeconds(1));
    fails(Kind.OTHER, "bug", null);
    assertThat(candidate().purpose()).isEqualTo(Purpose.ROLLBACK);
  }

  @Test
  void aVersionThatFailsItsHealthCheckIsUndoneBeforeTheDeadline() {
    releaseV2();
    scene.flinkSays("RUNNING", null).after(Duration.ofSeconds(40));
    assertThat(scene.status.candidate()).isNull();

    scene.sees(
        2,
        Scene.cluster(
            2,
            scene
                .job("RUNNING", null)
                .withDetails(
                    FlinkView.JobDetails.NONE.withHealthCheckFailure("no checkpoint in 30 s"))));

    assertThat(candidate().purpose()).isEqualTo(Purpose.ROLLBACK);
    assertThat(scene.status.undone().message()).contains("health check", "no checkpoint in 30 s");
  }

  @Test
  void aVersionThatFailsOnItsFirstRecordsAfterAQuietDayGivesWay() {
    releaseV2();
    scene.flinkSays("RUNNING", 3L).gone(1).after(Duration.ofDays(1));

    for (int i = 0; i < 3; i++) {
      scene.after(Duration.ofSeconds(10));
      fails(Kind.OTHER, "bug at offset 0", 3L);
    }

    assertThat(candidate().purpose()).isEqualTo(Purpose.REVERT);
  }

  @Test
  void theStorageAndTheNetworkGetTheirTimeAndAllOfItIsDowntime() {
    releaseV2();
    scene.after(Duration.ofSeconds(2)).flinkSays("RUNNING", null);
    for (int i = 0; i < 4; i++) {
      scene.after(Duration.ofMinutes(1));
      fails(Kind.SURROUNDINGS, "timeout", null);
    }
    assertThat(scene.status.candidate()).isNull();

    scene.after(Duration.ofMinutes(1));
    rollBack();
    scene.after(Duration.ofSeconds(1)).flinkSays("RUNNING", null);

    assertThat(Timeline.of(scene.status.current()).downtime()).contains(Duration.ofSeconds(303));
  }

  @Test
  void aSnapshotOfTheNewVersionForbidsGoingBackToOlderState() {
    releaseV2();
    fails(Kind.PERMANENT, "bug", null);

    scene.storageHas("/checkpoints/v2/chk-3", 3, true);

    assertThat(scene.status.candidate()).isNull();
    assertThat(scene.status.fallback()).isNull();
    assertThat(scene.status.current().stop()).isNull();
  }

  @Test
  void anUndoneVersionIsNotTriedAgainUntilItChanges() {
    releaseV2();
    fails(Kind.PERMANENT, "bug", null);
    rollBack();
    scene.flinkSays("RUNNING", 4L).gone(2);

    scene.apply("v2").after(Duration.ofHours(1));
    assertThat(scene.status.candidate()).isNull();
    assertThat(scene.status.reason()).isEqualTo("RolledBack");

    scene.mode = UpgradeMode.STATELESS;
    scene.apply("v2");
    assertThat(candidate().version().revision()).isEqualTo("v2");
  }

  @Test
  void ifTheOldVersionFailsAlikeTheSurroundingsAreBlamed() {
    releaseV2();
    fails(Kind.PERMANENT, "no driver at 10.0.0.1", null);
    rollBack();
    scene.gone(2);

    fails(Kind.PERMANENT, "no driver at 10.0.0.2", null);

    assertThat(scene.status.error()).contains("fails in the same way", "surroundings");
    scene.after(Duration.ofSeconds(10));
    assertThat(candidate().version().revision()).isEqualTo("v2");
  }

  @Test
  void aRevertOfTheSpecUsesTheStandby() {
    releaseV2();
    fails(Kind.SURROUNDINGS, "timeout", null);

    scene.apply("v1");

    assertThat(candidate()).extracting(Attempt::cluster, Attempt::number).containsExactly(1, 3);
  }

  @Test
  void aSubmitterThatHangsInTheDowntimeGivesWayToTheStandby() {
    stopForV2();

    scene.submitterHangs(2).after(Duration.ofSeconds(2));

    assertThat(candidate())
        .extracting(Attempt::purpose, Attempt::cluster, Attempt::number)
        .containsExactly(Purpose.RECOVERY, 1, 3);
    assertThat(scene.status.upgradeFailure().retryAt()).isNotNull();
  }

  @Test
  void soDoesAJobManagerThatHangsAfterTheRelease() {
    releaseV2();

    scene
        .sees(2, Scene.cluster(2, new FlinkView.Silent(scene.now, "no answer in time")))
        .after(Duration.ofSeconds(2));
    scene.storageHas(Scene.SAVEPOINT, 2, false);
    assertThat(scene.decision.actions()).noneMatch(Action.Release.class::isInstance);
    scene.gone(2).storageHas(Scene.SAVEPOINT, 2, false);

    assertThat(scene.action(Action.Release.class).attempt()).isEqualTo(3);
    assertThat(scene.status.upgradeFailure().retryAt()).isNotNull();
  }

  @Test
  void oneEvictionCostsNeitherTheSavepointNorTheWayBack() {
    scene.running().apply("v2").candidateIsReady();
    fails(Kind.SURROUNDINGS, "The TaskExecutor is shutting down.", 1L);
    scene.storageHas("/checkpoints/chk-1", 1, true).after(Duration.ofSeconds(30));
    assertThat(scene.status.current().stop()).isNull();

    flinkSays("RUNNING", 1L);
    assertThat(scene.action(Action.Savepoint.class).stop()).isTrue();
    scene.stopsWithSavepoint().storageHas(Scene.SAVEPOINT, 2, false);
    assertThat(scene.status.fallback()).isNotNull();
  }

  @Test
  void aProvenVersionThatKeepsFailingGivesItsStateToTheOldCode() {
    keepsFailingAfterItsFirstCheckpoint();
    assertThat(candidate().purpose()).isEqualTo(Purpose.REVERT);

    scene.candidateIsReady();
    assertThat(scene.action(Action.Search.class).checks().thorough()).isTrue();
    scene.storageHas("/checkpoints/v2/chk-3", 3, true);
    flinkSays("CANCELED", 3L);
    scene.storageHas("/checkpoints/v2/chk-3", 3, true);

    assertThat(scene.action(Action.Release.class).restorePath()).isEqualTo("/checkpoints/v2/chk-3");
    assertThat(scene.status.current().attempt().version().revision()).isEqualTo("v1");
    assertThat(scene.status.error()).contains("newest state", "bug at offset");
  }

  @Test
  void oldCodeThatDoesNotFitTheNewestStateStaysAway() {
    keepsFailingAfterItsFirstCheckpoint();
    int cluster = candidate().cluster();

    scene
        .candidateIsReady()
        .answers(
            null,
            Scene.found("/checkpoints/v2/chk-3", 3, true),
            null,
            List.of("The new operator has state"));
    scene.gone(cluster).after(Duration.ofMinutes(1));

    assertThat(scene.status.candidate()).isNull();
    assertThat(scene.status.current().stop()).isNull();
    assertThat(scene.status.error()).contains("v1 cannot come back", "The new operator has state");
  }

  @Test
  void theWatchLastsTenMinutesAndUntilThereHaveBeenRecords() {
    releaseV2();
    scene.flinkSays("RUNNING", 3L).gone(1).after(Duration.ofDays(1));
    assertThat(scene.status.watch().previous().revision()).isEqualTo("v1");

    scene.detailsAre(FlinkView.JobDetails.NONE.withHasRecords(true));

    assertThat(scene.status.watch()).isNull();
  }

  @Test
  void aRevertOfAStatelessUpgradeGoesBackToTheOldState() {
    scene.running().mode = UpgradeMode.STATELESS;
    scene.apply("v2").candidateIsReady().flinkSays("CANCELED", 1L).flinkSays("RESTARTING", null);
    String oldJob = scene.status.fallback().run().attempt().jobId();

    scene.mode = UpgradeMode.SAVEPOINT;
    scene.apply("v1").candidateIsReady().storageIsEmpty();

    assertThat(scene.action(Action.Search.class).run().jobId()).isEqualTo(oldJob);
  }

  @Test
  void theOldCodeOfAStatelessJobNeverStartsEmptyEither() {
    keepsFailingAfterItsFirstCheckpoint();
    scene.mode = UpgradeMode.STATELESS;

    scene.apply("v2").candidateIsReady().answers("the store is down", null, null, List.of());

    assertThat(scene.status.current().stop()).isNull();
  }

  @Test
  void aHotfixThatComesBetweenTwoFailuresKeepsTheLastGoodVersionAsItsWayBack() {
    keepsFailingAfterItsFirstCheckpoint();
    int revert = candidate().cluster();
    flinkSays("RUNNING", 3L);

    scene.apply("v3").gone(revert).candidateIsReady();
    Action.Search check =
        scene.decision.actions().stream()
            .filter(Action.Search.class::isInstance)
            .map(Action.Search.class::cast)
            .findFirst()
            .orElseThrow();
    scene.submitterHolds(
        List.of(
            Scene.answer(
                check.id(), null, Scene.found("/checkpoints/v2/chk-3", 3, true), null, List.of())));
    scene.stopsWithSavepoint().storageHas("/savepoints/v2", 4, false);

    assertThat(scene.status.current().attempt().version().revision()).isEqualTo("v3");
    assertThat(scene.status.fallback()).isNull();
    assertThat(scene.status.watch().previous().revision()).isEqualTo("v1");
  }

  @Test
  void evictionsThatTheJobRecoversFromUndoNothing() {
    releaseV2();
    scene.flinkSays("RUNNING", 3L).gone(1);
    for (int minute = 1; minute <= 4; minute++) {
      scene.after(Duration.ofMinutes(1));
      fails(Kind.SURROUNDINGS, "The TaskExecutor is shutting down.", 3L);
      flinkSays("RUNNING", 3L);
      assertThat(scene.action(Action.Checkpoint.class).cluster()).isEqualTo(2);
    }

    assertThat(scene.after(Duration.ofMinutes(2)).status.candidate()).isNull();
  }
}
