package dev.baton.operator.observe.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.operator.observation.PodProblem;
import dev.baton.operator.observation.PodProblem.Kind;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class PodProblemsTest {
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  private static final Redaction REDACTION = new Redaction(false, List.of("hunter22"));

  private Supplier<List<Event>> events = List::of;
  private int reads;
  private final PodProblems problems =
      new PodProblems(
          object -> {
            reads++;
            return events.get();
          });

  @Test
  void namesAnImageThatCannotBePulled() {
    PodProblem problem =
        after(
                0,
                container(
                    "image: 'orders:2', state: {waiting: {reason: ErrImagePull, message: not found}}"))
            .orElseThrow();

    assertThat(problem.kind()).isEqualTo(Kind.IMAGE);
    assertThat(problem.message()).contains("tm-0", "orders:2", "not found");
  }

  @Test
  void namesWhatTheSchedulerLacks() {
    PodProblem problem =
        after(
                0,
                Samples.pod(
                    "{conditions: [{type: PodScheduled, reason: Unschedulable, message: Insufficient cpu}]}"))
            .orElseThrow();

    assertThat(problem.kind()).isEqualTo(Kind.UNSCHEDULABLE);
    assertThat(problem.message()).contains("Insufficient cpu");
  }

  @Test
  void aCrashLoopIsNotCuredByRunningForAMoment() {
    Pod pod =
        Samples.pod(
            """
        {containerStatuses: [{name: main, restartCount: 2, state: {running: {}}, lastState: {terminated:
          {exitCode: 3, reason: Error, message: bad login hunter22, finishedAt: '%s'}}}]}
        """
                .formatted(START));

    assertThat(after(5, pod).orElseThrow().message()).contains("code 3", "bad login ******");
    assertThat(after(120, pod)).isEmpty();
  }

  @Test
  void aYoungPodsWarningsAreGivenTimeToPass() {
    Pod pod = container("state: {waiting: {reason: ContainerCreating}}");
    events = () -> List.of(event("FailedMount", "secret not found"));

    assertThat(after(0, pod)).isEmpty();
    assertThat(after(10, pod)).isEmpty();
    assertThat(after(30, pod).orElseThrow().message()).contains("secret not found");
  }

  @Test
  void aMissingPodIsExplainedFromEventsThatAreSeldomRead() {
    events = () -> List.of(event(null, "no reason"), event("FailedCreate", "exceeded quota"));

    assertThat(after(0)).isEmpty();
    assertThat(after(5).orElseThrow().kind()).isEqualTo(Kind.REFUSED);
    assertThat(after(6).orElseThrow().message()).contains("exceeded quota");
    assertThat(reads).isEqualTo(1);
    assertThat(problems.awaitsEvents()).isTrue();

    assertThat(after(7, container("state: {running: {}}"))).isEmpty();
    assertThat(problems.awaitsEvents()).isFalse();
  }

  @Test
  void eventsThatCannotBeReadHoldUpNothing() {
    events =
        () -> {
          throw new KubernetesClientException("forbidden");
        };

    for (int seconds : List.of(0, 5, 6)) {
      assertThat(after(seconds)).isEmpty();
    }
    assertThat(reads).isEqualTo(1);
  }

  @Test
  void aSubmitterHasEndedWithItsMainContainerWhateverItsSidecarDoes() {
    Pod pod =
        Samples.pod(
            """
        {phase: Running, containerStatuses: [{name: sidecar, state: {running: {}}},
          {name: flink-main-container, state: {terminated: {exitCode: 137, reason: OOMKilled}}}]}
        """);

    assertThat(PodProblems.ending(pod, REDACTION).orElseThrow()).contains("137", "OOMKilled");
    assertThat(PodProblems.ending(container("state: {running: {}}"), REDACTION)).isEmpty();
  }

  @Test
  void aSubmittersOwnEndCountsBeforeItsSidecars() {
    Pod pod =
        Samples.pod(
            """
        {phase: Failed, containerStatuses: [{name: agent, state: {terminated: {exitCode: 1}}},
          {name: flink-main-container, state: {terminated: {exitCode: 137, reason: OOMKilled}}}]}
        """);

    assertThat(PodProblems.ending(pod, REDACTION).orElseThrow()).contains("OOMKilled");
  }

  @Test
  void aSidecarsCrashIsNotFlinks() {
    Pod pod =
        Samples.pod(
            """
        {containerStatuses: [{name: flink-main-container, restartCount: 0, state: {running: {}}},
          {name: log-shipper, restartCount: 1, state: {waiting: {reason: CrashLoopBackOff}},
           lastState: {terminated: {exitCode: 1, reason: Error}}}]}
        """);

    assertThat(after(0, pod).orElseThrow().kind()).isEqualTo(Kind.SIDECAR);
    assertThat(after(0, pod).orElseThrow().message()).contains("log-shipper", "code 1");
  }

  @Test
  void aMountThatHasSucceededSinceIsNotBlamedForASlowPull() {
    Pod pod = container("state: {waiting: {reason: ContainerCreating}}");
    events =
        () -> List.of(event("Pulling", "pulling the image"), event("FailedMount", "timed out"));

    assertThat(after(0, pod)).isEmpty();
    assertThat(after(30, pod)).isEmpty();
    assertThat(reads).isEqualTo(1);
  }

  @Test
  void aPullMayPassUnlessTheImageDoesNotExist() {
    assertThat(
            after(0, container("state: {waiting: {reason: ErrImagePull, message: i/o timeout}}"))
                .orElseThrow()
                .outlook())
        .isEqualTo(PodProblem.Outlook.MAY_PASS);
    assertThat(
            after(
                    0,
                    container(
                        "state: {waiting: {reason: ErrImagePull, message: manifest unknown}}"))
                .orElseThrow()
                .outlook())
        .isEqualTo(PodProblem.Outlook.LASTING);
  }

  @Test
  void anAutoscalersEventShowsThatRoomIsComing() {
    Pod pod =
        Samples.pod(
            "{conditions: [{type: PodScheduled, reason: Unschedulable, message: Insufficient cpu}]}");
    events = () -> List.of(event("TriggeredScaleUp", "pod triggered scale-up"));

    assertThat(after(0, pod).orElseThrow().outlook()).isEqualTo(PodProblem.Outlook.MAY_PASS);
    assertThat(after(30, pod).orElseThrow().outlook()).isEqualTo(PodProblem.Outlook.ROOM_IS_COMING);
  }

  private Optional<PodProblem> after(int seconds, Pod... pods) {
    return problems.of(
        Samples.objects(Samples.statefulSet(1), pods), 1, REDACTION, START.plusSeconds(seconds));
  }

  private static Pod container(String fields) {
    return Samples.pod(
        "{containerStatuses: [{name: flink-main-container, restartCount: 0, " + fields + "}]}");
  }

  private static Event event(String reason, String message) {
    return new EventBuilder().withReason(reason).withMessage(message).build();
  }
}
