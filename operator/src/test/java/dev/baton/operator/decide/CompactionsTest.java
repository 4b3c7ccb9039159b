package dev.baton.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.config.RolloutPolicy;
import dev.baton.api.spec.ChangedQueryState;
import dev.baton.api.spec.Promotion;
import dev.baton.api.spec.UpgradeMode;
import dev.baton.api.status.StopMethod;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.FlinkView.JobDetails;
import dev.baton.operator.observation.PodView;
import dev.baton.operator.observation.PodViews;
import dev.baton.operator.observation.SubmitterState.Staging;
import dev.baton.operator.observation.SubmitterState.Staging.State;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The old job compacts later while its state is staged, and at no other time. */
class CompactionsTest {
  private final Scene scene = new Scene();

  @BeforeEach
  void runJob() {
    scene.mode = UpgradeMode.LAST_STATE;
    scene.running().staging = new Staging(State.NONE, 0, 0, 0, null);
    jobHas(JobDetails.NONE);
  }

  @Test
  void theyWaitUntilTheUpgradeIsWithdrawn() {
    upgrade();
    assertThat(requests()).containsExactly(true);

    scene.submitterIsSilent(scene.status.candidate().attempt().number(), "timed out");
    assertThat(requests()).containsExactly(true);

    scene.apply("v1");
    assertThat(requests()).containsExactly(true, false);
  }

  @Test
  void theyWaitForAsLongAsStagingTakes() {
    upgrade();
    scene.staging = new Staging(State.RUNNING, 1L << 30, 0, 0, StopMethod.CHECKPOINT);
    scene.submitterHolds(scene.answersOfCandidate());

    scene.after(Duration.ofMinutes(14));

    assertThat(requests()).containsExactly(true);
  }

  @Test
  void theyGoOnIfTheNewTaskManagersDoNotCome() {
    scene.registeredSlots = 0;
    upgrade();

    scene.after(Duration.ofSeconds(119));
    assertThat(requests()).containsExactly(true);
    scene.after(Duration.ofSeconds(1));
    assertThat(requests()).containsExactly(true, false);
  }

  @Test
  void theyGoOnWhileAPromotionIsAwaited() {
    scene.rollout =
        new RolloutPolicy(
            ChangedQueryState.REFUSE, Promotion.MANUAL, null, Duration.ofMinutes(10), null, false);

    upgrade();

    assertThat(requests()).isEmpty();
  }

  @Test
  void theyGoOnIfTheStateIsTooSmallToBeStaged() {
    jobHas(JobDetails.NONE.withSmallState(true));

    upgrade();

    assertThat(requests()).isEmpty();
  }

  @Test
  void theyGoOnIfStagingIsOff() {
    scene.stagingTimeout = Duration.ZERO;

    upgrade();

    assertThat(requests()).isEmpty();
  }

  private void jobHas(JobDetails details) {
    PodView taskManager = PodViews.running("tm-0", PodView.Role.TASK_MANAGER, "tm-0/0");
    scene.sees(1, Scene.cluster(1, scene.job("RUNNING", 1L).withDetails(details), taskManager));
  }

  private void upgrade() {
    scene.apply("v2").candidateIsReady().storageHas("/checkpoints/chk-1", 1, true);
  }

  private List<Boolean> requests() {
    return scene.sent.stream()
        .filter(Action.DeferCompactions.class::isInstance)
        .map(action -> ((Action.DeferCompactions) action).atMost() != null)
        .toList();
  }
}
