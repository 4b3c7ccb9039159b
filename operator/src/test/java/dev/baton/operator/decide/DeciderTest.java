package dev.baton.operator.decide;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.spec.LostNodePolicy;
import dev.baton.api.spec.RestartPolicy;
import dev.baton.api.spec.UpgradeMode;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.SessionClusterRef;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.PodView;
import dev.baton.operator.observation.PodView.Role;
import dev.baton.operator.observation.SessionRole;
import dev.baton.operator.observation.SubmitterState;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The main paths, one step at a time. */
class DeciderTest {
  private final Scene scene = new Scene();

  @Test
  void aFirstStartIsRecordedBeforeAnythingIsDone() {
    scene.apply("v1");
    assertThat(scene.status.clusters()).containsExactly(Cluster.of(1, "v1", ClusterState.UP));
    assertThat(scene.status.candidate().attempt().purpose()).isEqualTo(Purpose.START);
    assertThat(scene.decision.actions()).isEmpty();
  }

  @Test
  void aProvenJobIsReadyAndNeedsNoFurtherPass() {
    scene.running();
    assertThat(scene.status.ready()).isTrue();
    assertThat(Decision.submitters(scene.status, scene.now))
        .as("so that a second execute() is heard of")
        .hasSize(1);

    scene.after(Timeouts.SHORT_OUTAGE);
    assertThat(scene.decision.wakeAt()).isNull();
    assertThat(Decision.submitters(scene.status, scene.now)).isEmpty();
  }

  @Test
  void aFirstStartThatNeverRanKeepsItsInitialSavepoint() {
    scene.initialSavepointPath = "/initial";
    scene.apply("typo").candidateIsKeptOut(PodProblem.Kind.IMAGE, false);
    scene.apply("v1").gone(1).candidateIsReady().storageIsEmpty();
    assertThat(scene.action(Action.Search.class).otherwise()).isEqualTo("/initial");
  }

  @Test
  void anUpgradeChecksThenStopsThenReleasesFromTheSavepoint() {
    scene.running().apply("v2").candidateIsReady();
    assertThat(scene.status.phase()).isEqualTo("Checking");
    scene.storageHas("/checkpoints/chk-1", 1, true);
    assertThat(scene.action(Action.Savepoint.class).stop()).isTrue();
    scene.stopsWithSavepoint().storageHas(Scene.SAVEPOINT, 2, false);
    assertThat(scene.action(Action.Release.class).restorePath()).isEqualTo(Scene.SAVEPOINT);
  }

  @Test
  void theOldClusterGoesOnceTheNewJobIsProven() {
    scene.upgraded().flinkSays("RUNNING", null);
    assertThat(scene.status.clusters().get(0).state()).isEqualTo(ClusterState.UP);
    scene.flinkSays("RUNNING", 3L);
    assertThat(scene.status.clusters().get(0).state()).isEqualTo(ClusterState.RETIRED);
  }

  @Test
  void lastStateTriesACheckpointAndThenCancels() {
    scene.mode = UpgradeMode.LAST_STATE;
    scene.running().apply("v2").candidateIsReady().storageHas("/checkpoints/chk-1", 1, true);
    assertThat(scene.action(Action.Checkpoint.class).cluster()).isEqualTo(1);
    scene.after(ofMinutes(1)).storageHas("/checkpoints/chk-1", 1, true);
    assertThat(scene.action(Action.Cancel.class).cluster()).isEqualTo(1);
  }

  @Test
  void aSlowLastCheckpointIsFollowedByOneMore() {
    scene.mode = UpgradeMode.LAST_STATE;
    scene.running().apply("v2").candidateIsReady().storageHas("/checkpoints/chk-1", 1, true);
    String first = scene.action(Action.Checkpoint.class).triggerId();

    scene.after(ofSeconds(10)).triggerEnds(FlinkView.Trigger.State.SUCCEEDED, "2");
    assertThat(scene.action(Action.Checkpoint.class).triggerId()).isNotEqualTo(first);

    scene.after(ofSeconds(10)).triggerEnds(FlinkView.Trigger.State.SUCCEEDED, "3");
    assertThat(scene.action(Action.Cancel.class).cluster()).isEqualTo(1);
  }

  @Test
  void aStopThatWasCalledOffDoesNotCostTheNextItsSecondCheckpoint() {
    scene.mode = UpgradeMode.LAST_STATE;
    scene.running().apply("v2").candidateIsReady().storageHas("/checkpoints/chk-1", 1, true);
    scene.apply("v1").gone(2);
    scene.apply("v3").candidateIsReady().storageHas("/checkpoints/chk-1", 1, true);
    String first = scene.action(Action.Checkpoint.class).triggerId();

    scene.after(ofSeconds(10)).triggerEnds(FlinkView.Trigger.State.SUCCEEDED, "3");
    assertThat(scene.action(Action.Checkpoint.class).triggerId()).isNotEqualTo(first);

    scene.after(ofSeconds(10)).triggerEnds(FlinkView.Trigger.State.SUCCEEDED, "4");
    assertThat(scene.action(Action.Cancel.class).cluster()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "s3://state/savepoints, true",
    "s3://baton-state/savepoints, true",
    "/data/baton-orders/savepoints, true",
    "s3://state/baton-0123456789abcdef0123456789abcdef/trigger, false",
    "s3://baton-state/baton-0123456789abcdef0123456789abcdef/check-2, false"
  })
  void flinkMayClaimOnlyASavepointThatNobodyAskedFor(String directory, boolean left) {
    scene.running().jobManagerIsDeleted().candidateIsReady().gone(1);

    scene.storageHas(directory + "/savepoint-012345-6789abcdef01", 7, true);

    assertThat(scene.action(Action.Release.class).leavesSnapshot()).isEqualTo(left);
  }

  @Test
  void aQuickLastCheckpointIsEnough() {
    scene.mode = UpgradeMode.LAST_STATE;
    scene.running().apply("v2").candidateIsReady().storageHas("/checkpoints/chk-1", 1, true);
    scene.triggerEnds(FlinkView.Trigger.State.SUCCEEDED, "2");
    assertThat(scene.action(Action.Cancel.class).cluster()).isEqualTo(1);
  }

  @Test
  void aVersionThatDoesNotFitTheStateLeavesTheJobAlone() {
    SubmitterState.Found found = Scene.found("/checkpoints/chk-1", 1, true);
    scene.running().apply("v2").candidateIsReady().answers(null, found, null, List.of("Lost uid"));
    assertThat(scene.status.reason()).isEqualTo("StateIncompatible");
    assertThat(scene.status.current().stop()).isNull();
  }

  @Test
  void aFailedSavepointKeepsTheJobRunningAndSaysWhatToDo() {
    scene.running().apply("v2").candidateIsReady().storageHas("/checkpoints/chk-1", 1, true);
    scene.triggerEnds(FlinkView.Trigger.State.FAILED, "declined");
    assertThat(scene.decision.actions()).isEmpty();
    assertThat(scene.status.conditions().get(0).message()).contains("declined", "last-state");
  }

  @Test
  void aLostJobIsFencedBeforeItsNewestStateIsLookedFor() {
    scene.initialSavepointPath = "/initial";
    scene.running().jobManagerIsDeleted().candidateIsReady();
    assertThat(scene.decision.actions()).isEmpty();
    scene.gone(1).storageHas("/checkpoints/chk-7", 7, true);
    assertThat(scene.action(Action.Release.class).restorePath()).isEqualTo("/checkpoints/chk-7");
  }

  @Test
  void lessThanStatusRemembersIsAnErrorAndNeverAnEmptyStart() {
    scene.running().jobManagerIsDeleted().candidateIsReady().gone(1);
    scene.answers(null, null, null, List.of());
    assertThat(scene.status.reason()).isEqualTo("StorageUnreachable");
    assertThat(scene.status.current().attempt().number()).isEqualTo(1);
  }

  @Test
  void aJobThatFinishedUnseenIsNotRunAgain() {
    scene.running().jobManagerIsDeleted().candidateIsReady().gone(1);
    scene.answers(null, null, "FINISHED", List.of());
    assertThat(scene.status.reason()).isEqualTo("Finished");
    assertThat(scene.status.candidate()).isNull();
  }

  @Test
  void aFailedJobStaysDownIfItsPolicySaysSo() {
    scene.restartPolicy = RestartPolicy.NEVER;
    scene.running().flinkSays("FAILED", 1L).after(ofMinutes(60));
    assertThat(scene.status.phase()).isEqualTo("Failed");
    assertThat(scene.status.candidate()).isNull();
  }

  @Test
  void aVersionThatFailsIsRolledBackOnTheOldClusterAndNotTriedAgain() {
    scene.upgraded().flinkSays("FAILED", null).candidateIsReady();
    scene.storageHas(Scene.SAVEPOINT, 2, false);
    assertThat(scene.action(Action.Release.class).restorePath()).isEqualTo(Scene.SAVEPOINT);
    scene.flinkSays("RUNNING", 3L).gone(2).after(ofMinutes(60));
    assertThat(scene.status.current().attempt().cluster()).isEqualTo(1);
    assertThat(scene.status.reason()).isEqualTo("RolledBack");
    assertThat(scene.status.candidate()).isNull();
  }

  @Test
  void aCheckpointInStorageRulesOutTheRollback() {
    scene.upgraded().flinkSays("FAILED", null).candidateIsReady();
    scene.storageHas("/checkpoints/chk-3", 3, true).gone(1);
    assertThat(scene.status.candidate().attempt().version().revision()).isEqualTo("v2");
  }

  @Test
  void autoRecreatesOnlyAfterAWaitAndOnlyIfTheOldPodsAreInTheWay() {
    scene.running().apply("v2").candidateIsKeptOut(PodProblem.Kind.REFUSED, true);
    assertThat(scene.after(ofSeconds(119)).status.candidate().recreate()).isFalse();
    scene.candidateIsKeptOut(PodProblem.Kind.REFUSED, false).after(ofMinutes(60));
    assertThat(scene.status.candidate().recreate()).isFalse();
    scene.candidateIsKeptOut(PodProblem.Kind.REFUSED, true);
    assertThat(scene.status.candidate().recreate()).isTrue();
  }

  @Test
  void aSuspendedJobResumesFromItsSavepoint() {
    scene.running().suspended = true;
    assertThat(scene.apply("v1").stopsWithSavepoint().gone(1).status.reason())
        .isEqualTo("Suspended");
    scene.suspended = false;
    scene.apply("v1").candidateIsReady();
    assertThat(scene.action(Action.Search.class).otherwise()).isEqualTo(Scene.SAVEPOINT);
  }

  @Test
  void aSessionJobThatFlinkHasForgottenIsNotFencedBesideASilentTaskManager() {
    SessionClusterRef host = new SessionClusterRef("session", 1, "s1");
    scene.sessionRole = new SessionRole.SessionJob(host, List.of(host), "");
    String jobId = scene.running().status.current().attempt().jobId();
    PodView jobManager = Scene.cluster(1, null).pods().get(0);
    PodView silent = Scene.onLostNode(Role.TASK_MANAGER, null);
    FlinkView forgotten = new FlinkView.NoSuchJob(jobId, Set.of());
    Function<List<PodView>, ClusterView> among =
        pods ->
            new ClusterView(
                List.of(), forgotten, true, null, new ClusterView.HostView(pods, false));

    scene.sees(1, among.apply(List.of(jobManager, silent))).after(ofMinutes(1)).after(ofMinutes(1));
    assertThat(scene.status.current().end().fenced()).isFalse();

    scene.sees(1, among.apply(List.of(jobManager))).after(ofMinutes(1));
    assertThat(scene.status.current().end().fenced()).isTrue();
  }

  @Test
  void aPodOnALostNodeIsForcedOnlyAfterFlinksTimeoutsAndNeverUnderWait() {
    PodView pod = Scene.onLostNode(Role.JOB_MANAGER, scene.now);
    scene.running().sees(1, new ClusterView(List.of(pod), null, false, null, null));
    assertThat(scene.after(ofSeconds(230)).decision.actions()).isEmpty();
    assertThat(scene.after(ofSeconds(15)).action(Action.ForceDelete.class).pod()).isEqualTo("lost");
    scene.lostNodePolicy = LostNodePolicy.WAIT;
    assertThat(scene.apply("v1").decision.actions()).isEmpty();
  }
}
