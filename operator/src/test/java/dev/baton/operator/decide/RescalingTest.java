package dev.baton.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.config.Policy;
import dev.baton.api.status.Cluster;
import dev.baton.api.status.JobTraits;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.FlinkView;
import dev.baton.operator.observation.SubmitterState;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RescalingTest {

  private final Scene scene = new Scene();

  RescalingTest() {
    scene.scalable = List.of("vertex");
  }

  private void vertexIs(int running, int asked) {
    scene.detailsAre(
        FlinkView.JobDetails.NONE.withVertices(
            Map.of("vertex", new FlinkView.VertexParallelism(running, asked, 128))));
  }

  @Test
  void theRunTakesTheNewRevisionOnlyOnceFlinkHas() {
    scene.running().scaleTo(4);
    vertexIs(2, 2);
    assertThat(scene.action(Action.Rescale.class).parallelism()).isEqualTo(4);
    assertThat(scene.status.clusters()).extracting(Cluster::taskManagers).containsExactly(4);

    vertexIs(2, 4);
    assertThat(scene.status.reason()).isEqualTo("Rescaling");

    vertexIs(4, 4);
    assertThat(scene.status.ready()).isTrue();
    assertThat(scene.status.current().attempt().version().revision()).isEqualTo("p4");
    assertThat(scene.status.sequence()).isEqualTo(1);
  }

  @Test
  void aVertexWithAParallelismOfItsOwnKeepsItsSlots() {
    scene.traits = new JobTraits(false, false, scene.sources, 2);
    scene.running().scaleTo(1);
    vertexIs(1, 1);

    assertThat(scene.status.clusters()).extracting(Cluster::taskManagers).containsExactly(2);
  }

  @Test
  void goingBackUndoesWhatFlinkWasTold() {
    scene.running().scaleTo(4);
    vertexIs(2, 4);

    scene.apply("v1");

    assertThat(scene.status.ready()).isFalse();
    assertThat(scene.action(Action.Rescale.class).parallelism()).isEqualTo(2);
    assertThat(scene.status.clusters()).extracting(Cluster::taskManagers).containsExactly(4);

    vertexIs(2, 2);
    assertThat(scene.status.clusters()).extracting(Cluster::taskManagers).containsExactly(1);
  }

  @Test
  void aParallelismAboveTheMaximumIsLeftToTheCheckAndTriedOnce() {
    scene.running().scaleTo(200);
    vertexIs(2, 2);
    scene.submitterHolds(List.of());
    String search = scene.action(Action.Search.class).id();

    scene.submitterHolds(
        List.of(
            new SubmitterState.Answer(
                search,
                null,
                Scene.found("/chk-1", 1, true),
                null,
                List.of(),
                List.of("above its maximum"),
                List.of(),
                List.of(),
                List.of(),
                null,
                null,
                null)));
    scene.gone(2).after(Duration.ofHours(1));

    assertThat(scene.status.reason()).isEqualTo("StateIncompatible");
    assertThat(scene.status.sequence()).isEqualTo(2);
  }

  @Test
  void withoutTheAdaptiveSchedulerOrWhenTurnedOffItIsAHandover() {
    scene.upgrading = new Policy.Upgrading(true, Optional.empty(), false);
    assertThat(scene.running().scaleTo(4).status.candidate()).isNotNull();

    assertThat(new Scene().running().scaleTo(4).status.candidate()).isNotNull();
  }
}
