package dev.baton.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.status.StatusCondition;
import dev.baton.operator.decide.model.Action;
import dev.baton.operator.observation.ClusterView;
import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.PodProblem.Kind;
import dev.baton.operator.observation.PodProblem.Outlook;
import dev.baton.operator.observation.PodView;
import dev.baton.operator.observation.ProcessExit;
import dev.baton.operator.observation.SubmitterView;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Stalled means that a person is needed, since Helm and Flux take it as final. */
class PassingProblemsTest {
  private final Scene scene = new Scene().running().apply("v2");

  @Test
  void aPullThatFailsStallsOnlyOnceItHasKeptFailing() {
    newPodsHave(new PodProblem(Kind.IMAGE, "i/o timeout", false, Outlook.MAY_PASS, null));
    assertThat(scene.status.reason()).isEqualTo("ImagePullFailed");
    assertThat(isStalled()).isFalse();

    scene.after(Duration.ofSeconds(40));
    assertThat(isStalled()).isTrue();
  }

  @Test
  void aNodeThatIsOnItsWayIsNotRaced() {
    newPodsHave(
        new PodProblem(Kind.UNSCHEDULABLE, "Insufficient cpu", true, Outlook.ROOM_IS_COMING, null));

    scene.after(Duration.ofMinutes(14));
    assertThat(scene.status.reason()).isEqualTo("WaitingForRoom");
    assertThat(scene.status.candidate().recreate()).isFalse();

    scene.after(Duration.ofMinutes(1));
    assertThat(scene.status.candidate().recreate()).isTrue();
  }

  @Test
  void aStatefulSetWhosePodWasRefusedIsMadeToTryAgain() {
    newPodsHave(
        new PodProblem(Kind.REFUSED, "exceeded quota", false, Outlook.MAY_PASS, "orders-2-tm"));

    assertThat(scene.action(Action.RetryPods.class).statefulSet()).isEqualTo("orders-2-tm");
  }

  @Test
  void aSubmitterThatIsStillStartingIsNotBlamedOnTheNetwork() {
    scene.submitterIsSilent(2, SubmitterView.CONNECTION_REFUSED).after(Duration.ofMinutes(3));
    assertThat(scene.status.reason()).isEqualTo("Preparing");

    scene.submitterHangs(2).after(Duration.ofMinutes(1));
    assertThat(scene.status.reason()).isEqualTo("SubmitterUnreachable");
  }

  @Test
  void aJobManagerThatRanOutOfMemorySaysSo() {
    PodView crashed =
        Scene.cluster(1, null)
            .pods()
            .get(0)
            .withProcess("jm-1/1")
            .withLastExit(new ProcessExit(137, true, scene.now));

    scene.sees(1, new ClusterView(List.of(crashed), null, false, null, null));

    assertThat(scene.status.current().end().message())
        .contains("out of memory", "137", "spec.jobManager.resource.memory");
  }

  private void newPodsHave(PodProblem problem) {
    scene.sees(2, new ClusterView(List.of(), null, false, problem, null));
  }

  private boolean isStalled() {
    return scene.status.condition(StatusCondition.STALLED).isPresent();
  }
}
