package dev.baton.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.StatusCondition;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.PodProblem;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class FailingCheckpointsTest {
  private final Scene scene = new Scene().running();
  private final FlinkView.JobDetails failing =
      FlinkView.JobDetails.NONE.withCheckpointFailure(
          new FlinkView.CheckpointFailure("Checkpoint expired", scene.now, false));

  @Test
  void theJobStallsOnceItHasLastedAndIsReadyAgainWithTheNextCheckpoint() {
    scene.detailsAre(failing);
    assertThat(scene.status.ready()).isTrue();
    assertThat(scene.decision.wakeAt()).isBeforeOrEqualTo(scene.now.plusSeconds(60));

    FlinkDeploymentStatus stalled = scene.after(Duration.ofMinutes(1)).status;
    assertThat(stalled.ready()).isFalse();
    assertThat(stalled.condition(StatusCondition.STALLED).orElseThrow().reason())
        .isEqualTo("CheckpointsFailing");
    assertThat(stalled.error()).contains("Checkpoint expired");

    assertThat(scene.after(Duration.ofHours(1)).status)
        .as("nothing more is written")
        .isEqualTo(stalled);
    assertThat(scene.decision.actions()).isEmpty();
    assertThat(scene.events).containsOnlyOnce("CheckpointsFailing");

    assertThat(scene.flinkSays("RUNNING", 9L).status.ready()).isTrue();
  }

  @Test
  void itStaysStalledWhileFlinkRestartsTheTasksForEachFailure() {
    String message = scene.detailsAre(failing).after(Duration.ofMinutes(1)).status.error();
    int cluster = scene.status.current().attempt().cluster();

    scene.sees(cluster, Scene.cluster(cluster, scene.job("RESTARTING", 1L).withDetails(failing)));

    assertThat(scene.status.reason()).isEqualTo("CheckpointsFailing");
    assertThat(scene.status.error()).isEqualTo(message);
    assertThat(scene.detailsAre(failing).events).containsOnlyOnce("CheckpointsFailing");
  }

  @Test
  void aJobThatWasReleasedLongAgoGetsItsMinuteAfterAFailover() {
    scene.after(Duration.ofHours(1));
    scene.detailsAre(
        failing.withCheckpointFailure(
            new FlinkView.CheckpointFailure("declined", scene.now, false)));

    assertThat(scene.after(Duration.ofSeconds(59)).status.ready()).isTrue();
    assertThat(scene.after(Duration.ofSeconds(1)).status.reason()).isEqualTo("CheckpointsFailing");
  }

  @Test
  void checkpointsThatAreOnlyInterruptedStallOnceNoFailoverExplainsThat() {
    scene.detailsAre(
        failing.withCheckpointFailure(
            new FlinkView.CheckpointFailure("Task has failed.", scene.now, true)));

    assertThat(scene.after(Duration.ofMinutes(9)).status.ready()).isTrue();
    assertThat(scene.after(Duration.ofMinutes(1)).status.reason()).isEqualTo("CheckpointsFailing");
  }

  @Test
  void aChangeThatHasStalledSaysSoToo() {
    scene.apply("v2").candidateIsKeptOut(PodProblem.Kind.REFUSED, false);

    scene.detailsAre(failing).after(Duration.ofMinutes(5));

    assertThat(scene.status.error()).contains("it does not start", "Checkpoint expired");
  }

  @Test
  void aChangeIsStillTakenUp() {
    scene.detailsAre(failing).after(Duration.ofMinutes(1));
    assertThat(scene.status.reason()).isEqualTo("CheckpointsFailing");

    assertThat(scene.apply("v2").status.reason()).isEqualTo("Preparing");
  }
}
