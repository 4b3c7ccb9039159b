package dev.baton.operator.decide;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.spec.UpgradeMode;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.Purpose;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.decide.model.Decision;
import dev.baton.operator.decide.model.Timeouts;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.Observation;
import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.PodView;
import dev.baton.operator.observation.PodView.Role;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Rare turns after which a deployment could wait for ever, or say the wrong thing. */
class NeverStuckTest {
  private final Scene scene = new Scene();

  @Test
  void aCandidateOnALostNodeIsReplaced() {
    scene.apply("v1").sees(1, Scene.cluster(1, null, Scene.onLostNode(Role.SUBMITTER, null)));
    assertThat(scene.status.reason()).isEqualTo("NodeLost");
    assertThat(scene.gone(1).after(ofSeconds(10)).status.candidate().attempt().number())
        .isEqualTo(2);
  }

  @Test
  void aVersionThatDidNotFitTheStateStartsOnceTheJobHasFinished() {
    scene.running().apply("v2").candidateIsReady();
    scene.answers(null, Scene.found("/checkpoints/chk-1", 1, true), null, List.of("It is gone"));
    assertThat(scene.gone(2).status.reason()).isEqualTo("StateIncompatible");

    scene.flinkSays("FINISHED", 1L);

    assertThat(scene.status.candidate().attempt().version().revision()).isEqualTo("v2");
  }

  @Test
  void aFenceThatAPolicyForbidsSaysSo() {
    scene.running().jobManagerIsDeleted().delete();
    PodProblem refusal = new PodProblem(PodProblem.Kind.REFUSED, "denied by a policy", false);
    scene.sees(1, new ClusterView(List.of(), null, false, refusal, null));
    assertThat(scene.status.condition("Stalled").orElseThrow().message())
        .contains("cluster 1", "denied by a policy");
  }

  @Test
  void aSubmitterThatHasSentItsJobIsForcedOutOfALostNode() {
    PodView submitter = Scene.onLostNode(Role.SUBMITTER, scene.now);
    scene.running().sees(1, Scene.cluster(1, scene.job("RUNNING", 1L), submitter));
    assertThat(scene.after(ofSeconds(15)).action(Action.ForceDelete.class).pod()).isEqualTo("lost");
  }

  @Test
  void aRollbackAndAFixDoNotTakeTurnsAtWaitingForRoom() {
    scene.upgraded().flinkSays("RUNNING", null).apply("v3").gone(1).after(ofMinutes(4));
    scene.candidateIsKeptOut(PodProblem.Kind.REFUSED, true).after(ofMinutes(2));
    assertThat(scene.status.candidate().recreate()).isTrue();
  }

  @Test
  void aDeletionJustAfterTheReleaseRemovesTheSubmitter() {
    scene.apply("v1").candidateIsReady().storageIsEmpty().delete();
    assertThat(Decision.submitters(scene.status, scene.now)).isEmpty();
  }

  @Test
  void aKeptSubmitterIsRemovedOnTimeWhileTheJobManagerIsSilent() {
    scene.apply("v1").candidateIsReady().storageIsEmpty().flinkSays("RUNNING", null);
    Instant seenAt = scene.now;
    scene.sees(1, Scene.cluster(1, new FlinkView.Silent(seenAt, "no answer"))).after(ofSeconds(20));
    assertThat(scene.decision.wakeAt()).isEqualTo(seenAt.plus(Timeouts.SUBMITTER_KEPT));
  }

  @Test
  void aRollbackThatMeetsTheSpecClearsItsFailure() {
    scene.upgraded().flinkSays("RUNNING", null).apply("v1");
    scene.sees(1, Scene.cluster(1, null, Scene.onLostNode(Role.SUBMITTER, null)));
    scene.flinkSays("FAILED", null).gone(1).candidateIsReady();
    assertThat(scene.status.candidate().attempt().purpose()).isEqualTo(Purpose.ROLLBACK);
    scene.storageHas(Scene.SAVEPOINT, 2, false).flinkSays("RUNNING", 3L);
    assertThat(scene.status.ready()).isTrue();
  }

  @Test
  void aJobIsNotSuspendedWhileItsPredecessorMayRun() {
    scene.suspended = true;
    PodView pod = Scene.onLostNode(Role.TASK_MANAGER, scene.now);
    scene.leftovers = new Observation.Leftovers(List.of(), List.of(pod));
    assertThat(scene.apply("v1").status.ready()).isFalse();
    assertThat(scene.after(ofMinutes(60)).decision.actions()).isEmpty();
    assertThat(scene.status.condition("Stalled").orElseThrow().message())
        .endsWith("kubectl delete pod lost --namespace shop --force --grace-period=0");
  }

  @Test
  void aCheckFromBeforeTheFirstCheckpointIsRepeatedAndNotTakenForLostState() {
    scene.upgraded().flinkSays("CREATED", null).apply("v3").gone(1).submitterHolds(List.of());
    scene.storageHas(Scene.SAVEPOINT, 2, false).flinkSays("RUNNING", 3L);
    assertThat(scene.status.upgradeFailure()).isNull();
    assertThat(scene.action(Action.Search.class).attempt())
        .isEqualTo(scene.status.candidate().attempt().number());
  }

  @Test
  void aStuckCandidateGivesBackTheRoomThatTheJobNeeds() {
    scene
        .running()
        .apply("typo")
        .candidateIsKeptOut(PodProblem.Kind.IMAGE, false)
        .after(ofMinutes(9));
    ClusterView old = Scene.cluster(1, scene.job("RESTARTING", 1L));
    PodProblem quota = new PodProblem(PodProblem.Kind.REFUSED, "exceeded quota", false);
    scene.sees(1, new ClusterView(old.pods(), old.flink(), false, quota, null));
    assertThat(scene.status.clusters().get(1).state()).isEqualTo(ClusterState.RETIRED);
  }

  @Test
  void aLostJobIsRecoveredIfTheRollbackCannotReadItsStorage() {
    scene.upgraded().flinkSays("RUNNING", null).after(ofMinutes(5)).jobManagerIsDeleted().gone(2);
    scene.candidateIsReady().answers("the attempt record is missing", null, null, List.of());
    scene.gone(1).after(ofMinutes(1));
    assertThat(scene.status.candidate().attempt().purpose()).isEqualTo(Purpose.RECOVERY);
  }

  @Test
  void aFailedJobIsRecoveredIfTheRollbackCannotReadItsStorage() {
    scene.upgraded().flinkSays("FAILED", null).gone(2);
    scene.candidateIsReady().answers("the attempt record is missing", null, null, List.of());
    scene.gone(1).after(ofMinutes(1));
    assertThat(scene.status.candidate().attempt().purpose()).isEqualTo(Purpose.RECOVERY);
  }

  @Test
  void aDroppedCandidatesStartProblemIsNotTakenForARefusalToEndIt() {
    scene.running().apply("v2").candidateIsKeptOut(PodProblem.Kind.IMAGE, false).apply("v3");
    assertThat(scene.events).noneMatch(event -> event.contains("PodsRefused"));
    assertThat(scene.status.reason()).isEqualTo("Preparing");
  }

  @Test
  void goingBackToTheInitialSavepointOfAJobWithoutADirectoryIsSaid() {
    scene.mode = UpgradeMode.STATELESS;
    scene.directories = false;
    scene.initialSavepointPath = "/initial";
    scene
        .running()
        .jobManagerIsDeleted()
        .candidateIsReady()
        .gone(1)
        .storageHas("/initial", 0, false);
    assertThat(scene.events).contains("StateDropped");
  }
}
