package dev.baton.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.config.Policy;
import dev.baton.api.migration.ApacheJob;
import dev.baton.api.spec.UpgradeMode;
import dev.baton.api.status.Purpose;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.Constraints;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class MigrationTest {
  private static final ApacheJob RUNNING = new ApacheJob.Running("a".repeat(32), false);
  private static final String FINAL = "/apache/savepoint-final";

  private final Scene scene = new Scene();

  private Scene takingOver(ApacheJob job) {
    scene.restoring =
        new Policy.Restoring(
            null,
            scene.mode == UpgradeMode.STATELESS ? Policy.Resume.NEVER : Policy.Resume.IF_ENDED,
            Optional.empty(),
            true);
    scene.constraints = new Constraints(true, job, false, null, List.of());
    return scene.apply("v1");
  }

  @Test
  void withoutTheFieldNothingStartsEvenAfterTheOldResourceIsPruned() {
    scene.constraints = new Constraints(true, RUNNING, false, null, List.of());
    scene.apply("v1").apacheIs(new ApacheJob.Absent()).after(Duration.ofHours(1));

    assertThat(scene.status.clusters()).isEmpty();
    assertThat(scene.status.condition("Stalled").orElseThrow().message())
        .contains("spec.job.takeOverFromApache");
    assertThat(scene.apply("v1").status.candidate()).as("after an edit").isNotNull();
  }

  @Test
  void checksThenWaitsThenStartsFromTheFinalSavepointRatherThanAnOldInitialOne() {
    scene.initialSavepointPath = "/years/ago";
    takingOver(RUNNING)
        .candidateIsReady()
        .storageHas("/checkpoints/chk-7", 7, true)
        .after(Duration.ofDays(2));
    assertThat(scene.status.reason()).isEqualTo("WaitingForApache");
    assertThat(scene.status.current()).isNull();

    scene.constraints =
        new Constraints(true, new ApacheJob.Suspended(FINAL, false), true, null, List.of());
    assertThat(scene.settle().decision.actions())
        .containsExactly(new Action.DeleteApacheJobManager());
    scene.apacheIs(new ApacheJob.Suspended(FINAL, false)).storageIsEmpty();
    assertThat(scene.action(Action.Search.class).otherwise()).isEqualTo(FINAL);
    scene.storageHas(FINAL, 8, false);

    assertThat(scene.action(Action.Release.class).restorePath()).isEqualTo(FINAL);
    assertThat(scene.events).containsOnlyOnce("WaitingForApache");
  }

  @Test
  void aJobThatDoesNotFitIsRefusedWhileTheOldOneStillRuns() {
    takingOver(RUNNING)
        .candidateIsReady()
        .answers(
            null,
            Scene.found("/checkpoints/chk-7", 7, true),
            null,
            List.of("totals has no operator"));

    assertThat(scene.status.reason()).isEqualTo("StateIncompatible");
  }

  @Test
  void neverStartsEmptyForWantOfASavepoint() {
    takingOver(RUNNING).candidateIsReady().storageIsEmpty();
    for (ApacheJob job :
        List.of(
            new ApacheJob.Suspended(null, false),
            new ApacheJob.Suspended(null, true),
            new ApacheJob.Absent(),
            new ApacheJob.Forbidden())) {
      scene.apacheIs(job);

      assertThat(scene.status.reason()).as("beside %s", job).isEqualTo("MigrationBlocked");
      assertThat(scene.status.current()).isNull();
    }
  }

  @Test
  void aStatelessJobStartsOnceTheOldOneHasStopped() {
    scene.mode = UpgradeMode.STATELESS;
    takingOver(RUNNING).candidateIsReady();
    assertThat(scene.status.current()).isNull();

    assertThat(
            scene
                .apacheIs(new ApacheJob.Suspended(null, true))
                .action(Action.Release.class)
                .restorePath())
        .isNull();
  }

  @Test
  void neitherStopsNorRecoversAJobWhileTheApacheOneRunsAgain() {
    scene.running().apacheIs(RUNNING).apply("v2").candidateIsReady();
    assertThat(scene.status.reason()).isEqualTo("MigrationBlocked");
    assertThat(scene.status.current().stop()).isNull();

    scene.jobManagerIsDeleted().gone(1).gone(2).candidateIsReady();
    assertThat(scene.status.current().attempt().number()).isEqualTo(1);
    assertThat(scene.decision.actions()).isEmpty();

    scene.apacheIs(new ApacheJob.Absent()).storageHas("/checkpoints/chk-1", 1, true);
    assertThat(scene.status.current().attempt().purpose()).isEqualTo(Purpose.RECOVERY);
  }

  @Test
  void noJobStartsBesideABlueGreenOneOrWithoutItsSavepoint() {
    for (boolean suspended : new boolean[] {false, true}) {
      for (String savepoint : new String[] {null, "/savepoints/final"}) {
        Scene beside = new Scene();
        beside.initialSavepointPath = savepoint;
        beside.constraints =
            new Constraints(true, new ApacheJob.BlueGreen(suspended), false, null, List.of());

        assertThat(beside.apply("v1").status.reason())
            .isEqualTo(suspended && savepoint != null ? "Preparing" : "MigrationBlocked");
      }
    }
  }
}
