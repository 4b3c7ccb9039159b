package dev.baton.operator.decide;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.SharedMounts;
import dev.baton.api.spec.PlainJson;
import dev.baton.api.spec.UpgradeMode;
import dev.baton.api.status.DroppedState;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.HandledStartRequests;
import dev.baton.api.status.Retention;
import dev.baton.api.status.StopMethod;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.Lineage;
import dev.baton.operator.observation.SnapshotsView;
import dev.baton.operator.observation.SubmitterState;
import dev.baton.operator.observation.SweeperView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * What the simulator does not model: records of release 0.1.0, directories inside a pod, and long
 * lives.
 */
class StateByDefaultTest {
  private static final SubmitterState.Found NEWEST = Scene.found("/checkpoints/abc/chk-9", 9, true);

  private final Scene scene = new Scene();

  @BeforeEach
  void noModeIsWritten() {
    scene.mode = null;
  }

  @Test
  void aPredecessorThatMayRunElsewhereStallsAndNamesBothAnswers() {
    scene.apply("v1").candidateIsReady().answersWith(NEWEST, List.of(), legacy(false, false, null));

    assertThat(scene.status.reason()).isEqualTo("PredecessorMayRun");
    assertThat(scene.status.error())
        .contains("resumeFromStorage to true", "resumeFromStorage to false");
  }

  @Test
  void theSnapshotThatAnOldHistoryBeganWithRewindsNothing() {
    scene.initialSavepointPath = "s3://b/savepoint-1/";
    scene
        .apply("v1")
        .candidateIsReady()
        .answersWith(NEWEST, List.of(), legacy(true, false, "s3a://b/savepoint-1"));

    assertThat(scene.action(Action.Release.class).restorePath()).isEqualTo(NEWEST.path());
  }

  @Test
  void oldRecordsDoNotShowWhetherAnotherSnapshotIsNew() {
    scene.initialSavepointPath = "s3://b/savepoint-2";
    scene
        .apply("v1")
        .candidateIsReady()
        .answersWith(NEWEST, List.of(), legacy(true, false, "s3://b/savepoint-1"));

    assertThat(scene.status.reason()).isEqualTo("StateAmbiguous");
  }

  @Test
  void oldRecordsDoNotShowWhichProgramHasFinished() {
    scene.apply("v1").candidateIsReady().answersWith(null, List.of(), legacy(true, true, null));

    assertThat(scene.status.reason()).isEqualTo("StateAmbiguous");
  }

  @Test
  void aJobWhoseDirectoriesAreInsideItsPodsIsNotSuspended() {
    scene.root = "file:/tmp";
    scene.mounts = new SharedMounts(List.of(List.of()));
    scene.running().suspended = true;

    assertThat(scene.apply("v1").status.reason()).isEqualTo("StateNotDurable");
    assertThat(scene.status.current().stop()).isNull();
  }

  @Test
  void aJobWithLocalDirectoriesIsUpgradedThroughOneThatItsPodsShare() {
    scene.root = "file:/tmp";
    scene.mounts = new SharedMounts(List.of(List.of()));
    scene.running().root = "";

    scene.apply("v2").candidateIsReady();

    assertThat(scene.action(Action.Savepoint.class).directory()).startsWith("/savepoints/baton-");
    assertThat(scene.status.current().storage().checkpointDirectory()).isNull();
  }

  @Test
  void aPredecessorThatMayHaveFinishedWithoutATraceIsNotRunAgainUnasked() {
    Lineage same = new Lineage("v1", HandledStartRequests.NOTHING);
    scene
        .apply("v1")
        .candidateIsReady()
        .answersWith(
            null,
            List.of(),
            new SubmitterState.Predecessor("earlier", "abc", true, false, false, true, null, same));

    assertThat(scene.status.reason()).isEqualTo("StateAmbiguous");
    assertThat(scene.status.error()).contains("restartNonce");
  }

  @Test
  void afterThreeFailedSavepointsACheckpointKeepsTheState() {
    scene.running().apply("v2").candidateIsReady().storageHas("/checkpoints/chk-1", 1, true);
    for (int tries = 1; tries < 3; tries++) {
      scene.triggerEnds(FlinkView.Trigger.State.FAILED, "declined").after(Timeouts.FAILOVER);
    }
    scene.triggerEnds(FlinkView.Trigger.State.FAILED, "declined");

    assertThat(scene.status.current().stop().method()).isEqualTo(StopMethod.CHECKPOINT);
  }

  @Test
  void stateThatNoLongerFitsInStatusIsNotSweptEither() {
    scene.mode = UpgradeMode.STATELESS;
    scene.snapshotsView = new SnapshotsView(List.of(), null, Set.of(), false, SweeperView.UNSEEN);
    scene.running();
    List<Integer> replaced = new ArrayList<>();
    for (int version = 2; version <= 30; version++) {
      int old = scene.status.current().attempt().number();
      replaced.add(old);
      scene
          .apply("v" + version)
          .candidateIsReady()
          .flinkSays("CANCELED", 1L)
          .flinkSays("RUNNING", 1L)
          .gone(old);
    }
    scene.snapshotsView = new SnapshotsView(List.of(), null, Set.of(), true, SweeperView.UNSEEN);

    Retention retention = scene.after(ofMinutes(1)).status.retention();

    assertThat(retention.givenUp())
        .extracting(DroppedState::attempt)
        .containsExactlyElementsOf(replaced.subList(9, 29));
    assertThat(retention.sweep().above())
        .isGreaterThan(replaced.get(8))
        .isLessThanOrEqualTo(replaced.get(9));
  }

  @Test
  void theDirectoryThatAnOldStatusRecordsAsAbandonedIsKeptBeyondOneDay() {
    scene.snapshotsView = SnapshotsView.EMPTY;
    ObjectNode stored = PlainJson.SHARED.convertValue(scene.running().status, ObjectNode.class);
    stored
        .withObjectProperty("retention")
        .put("abandoned", "/checkpoints/old")
        .put("abandonedAt", scene.now.toString())
        .remove("givenUp");
    scene.status = PlainJson.SHARED.convertValue(stored, FlinkDeploymentStatus.class);

    Retention retention = scene.after(Duration.ofDays(30)).status.retention();

    assertThat(retention.givenUp())
        .flatExtracting(DroppedState::paths)
        .containsExactly("/checkpoints/old");
    assertThat(retention.abandoned()).isNull();
  }

  private static SubmitterState.Predecessor legacy(
      boolean ended, boolean finished, String beganWith) {
    return new SubmitterState.Predecessor(
        "earlier", "abc", false, ended, finished, false, beganWith, null);
  }
}
