package dev.baton.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.config.Policy;
import dev.baton.api.spec.CleanupAction;
import dev.baton.api.spec.RestartPolicy;
import dev.baton.api.spec.UpgradeMode;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.StatusCondition;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.FlinkView;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The Apache operator's per-resource options and status fields, as the decision treats them. */
class ApacheOptionsTest {

  private final Scene scene = new Scene();

  private Scene checked() {
    return scene.apply("v2").candidateIsReady().storageHas("/checkpoints/chk-1", 1, true);
  }

  @Test
  void whatIsKeptOfAFinishedJobGoesAfterItsTimeToLive() {
    scene.cleanup =
        new Policy.Cleanup(
            CleanupAction.DELETE_TASK_MANAGER,
            CleanupAction.DELETE_CLUSTER,
            Optional.of(Duration.ofHours(1)));
    scene.running().flinkSays("FINISHED", 1L);
    assertThat(scene.status.clusters())
        .containsExactly(Cluster.of(1, "v1", ClusterState.UP).withTaskManagers(0));

    scene.after(Duration.ofHours(1));

    assertThat(scene.status.clusters())
        .extracting(Cluster::state)
        .containsExactly(ClusterState.RETIRED);
  }

  @Test
  void aFailedJobsClusterIsKeptOnlyWhileTheJobStaysDown() {
    scene.restartPolicy = RestartPolicy.NEVER;
    scene.cleanup =
        new Policy.Cleanup(
            CleanupAction.DELETE_CLUSTER, CleanupAction.KEEP_CLUSTER, Optional.empty());
    scene.running().flinkSays("FAILED", 1L);
    assertThat(scene.status.clusters()).containsExactly(Cluster.of(1, "v1", ClusterState.UP));
    assertThat(scene.status.lifecycleState()).isEqualTo("FAILED");
    assertThat(scene.status.error()).contains("failed");

    scene.apply("v2");

    assertThat(scene.status.cluster(1).orElseThrow().state()).isEqualTo(ClusterState.RETIRED);
  }

  @Test
  void withoutRecoveryALostJobWaitsForAChange() {
    scene.health =
        new Policy.Health(false, 64, Duration.ofMinutes(2), true, Optional.empty(), false);
    scene.running().jobManagerIsDeleted().gone(1).after(Duration.ofHours(1));

    assertThat(scene.status.candidate()).isNull();
    assertThat(scene.status.condition(StatusCondition.STALLED)).isPresent();
    assertThat(scene.apply("v2").status.candidate()).isNotNull();
  }

  @Test
  void withoutTheFallbackAJobThatIsNotRunningIsNotCancelled() {
    scene.upgrading = new Policy.Upgrading(false, Optional.empty(), true);
    scene.running().flinkSays("RESTARTING", 1L);

    assertThat(checked().status.current().stop()).isNull();
    assertThat(scene.status.reason()).isEqualTo("SavepointFailed");
  }

  @Test
  void lastStateTakesASavepointIfTheCheckpointIsTooOld() {
    scene.mode = UpgradeMode.LAST_STATE;
    scene.upgrading = new Policy.Upgrading(true, Optional.of(Duration.ofMinutes(5)), true);
    scene
        .running()
        .detailsAre(FlinkView.JobDetails.NONE.withCheckpointAt(scene.now))
        .after(Duration.ofMinutes(6));

    assertThat(checked().action(Action.Savepoint.class).drain()).isFalse();
  }

  @Test
  void onlyADeletionDrains() {
    scene.savepointOnDeletion = true;
    scene.deletion = new Policy.Deletion(true, false, false);

    assertThat(scene.running().delete().action(Action.Savepoint.class).drain()).isTrue();
    assertThat(scene.status.lifecycleState()).isEqualTo("DELETING");
  }

  @Test
  void theLifecycleFollowsAnUpgrade() {
    assertThat(scene.running().status.lifecycleState()).isEqualTo("STABLE");
    assertThat(checked().status.lifecycleState()).isEqualTo("UPGRADING");

    scene.stopsWithSavepoint().storageHas(Scene.SAVEPOINT, 2, false);

    assertThat(scene.status.lifecycleState()).isEqualTo("DEPLOYED");
    assertThat(scene.status.jobStatus().upgradeSavepointPath()).isEqualTo(Scene.SAVEPOINT);
  }
}
