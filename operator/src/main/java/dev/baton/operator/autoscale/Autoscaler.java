package dev.baton.operator.autoscale;

import dev.baton.api.config.AutoscalerPolicy;
import dev.baton.api.status.AutoscalerState;
import dev.baton.api.status.Autoscaling;
import dev.baton.api.status.Bottleneck;
import dev.baton.api.status.ScalingKind;
import dev.baton.api.status.ScalingStep;
import dev.baton.operator.autoscale.Topology.Vertex;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Decides on the size of a running job. A step is decided at the first sign, so that its cluster
 * starts early, and confirmed only once the load has lasted. After the step the job is measured
 * again, and a step that has brought nothing is undone.
 */
public final class Autoscaler {
  /** A sample that is older says nothing about the present. */
  private static final Duration STALE = Duration.ofSeconds(45);

  /** From this skew on, a hot key is named as the cause of a step that brought no gain. */
  private static final double HOT_KEY_SKEW = 1.5;

  private Autoscaler() {}

  public static Transition decide(
      Autoscaling stored, LoadHistory history, Limits limits, Instant now) {
    Autoscaling state =
        stored
            .withCeilings(
                stored.ceilings().stream()
                    .filter(ceiling -> now.isBefore(ceiling.until()))
                    .toList())
            .withFloors(
                stored.floors().stream().filter(floor -> now.isBefore(floor.until())).toList());
    ScalingStep step = state.step();
    if (step != null && step.pending()) {
      return follow(state, step, history, limits, now);
    }
    if (isSilent(history, now)) {
      return state.state() == AutoscalerState.NO_METRICS
          ? Transition.quietly(state)
          : Transition.warning(
              state
                  .withState(AutoscalerState.NO_METRICS)
                  .withMessage(
                      "Flink has given no complete metrics for "
                          + STALE.toSeconds()
                          + " s, so the job keeps its size."),
              "ScalingMetricsMissing");
    }
    if (!hasTwoIntervals(history) || history.last().age().compareTo(limits.stabilization()) < 0) {
      return Transition.quietly(state);
    }
    if (step == null) {
      return advise(state, history, limits, now);
    }
    if (history
        .last()
        .at()
        .isBefore(Objects.requireNonNull(step.appliedAt()).plus(limits.stabilization()))) {
      return Transition.quietly(state);
    }
    Bottleneck bottleneck = step.bottleneck();
    Optional<String> noGain =
        bottleneck == null
            ? Optional.empty()
            : whyIneffective(bottleneck, history, limits.policy());
    return bottleneck != null && noGain.isPresent()
        ? Steps.undoIneffective(state, bottleneck, noGain.get(), now)
        : advise(Steps.kept(state, step, now), history, limits, now);
  }

  private static Transition follow(
      Autoscaling state, ScalingStep step, LoadHistory history, Limits limits, Instant now) {
    if (step.takesBack() || step.mayHaveReachedFlink()) {
      return Transition.quietly(state);
    }
    Optional<String> forbidden = limits.whyOnlyAdvice(now);
    if (forbidden.isPresent()) {
      return Steps.withdraw(state, forbidden.get());
    }
    if (isSilent(history, now)) {
      return Steps.withdraw(state, "The job's metrics are missing.");
    }
    if (!hasTwoIntervals(history)) {
      return Transition.quietly(state);
    }
    Advisor advisor = new Advisor(state, history, limits, now);
    if (!advisor.stillCallsFor(step)) {
      return Steps.withdraw(
          step.kind() == ScalingKind.GROW ? state.withWithdrawnAt(now) : state,
          "The load that it was for has not lasted.");
    }
    Optional<Advisor.Advice> larger =
        step.confirmed() ? Optional.empty() : advisor.largerThan(step);
    if (larger.isPresent()) {
      return Steps.enlarge(state, step, larger.get(), history.topology());
    }
    // Samples come at intervals, and the one that is due about then is not to be missed by a
    // moment.
    Instant due =
        step.decidedAt()
            .plus(limits.confirmation())
            .minus(LoadHistory.SAMPLE_INTERVAL.dividedBy(2));
    return Transition.quietly(
        history.last().at().isBefore(due) || !advisor.confirms(step)
            ? state
            : state.withStep(step.withConfirmed(true)));
  }

  private static Transition advise(
      Autoscaling state, LoadHistory history, Limits limits, Instant now) {
    Advisor advisor = new Advisor(state, history, limits, now);
    Topology topology = history.topology();
    List<Vertex> overloaded = advisor.overloaded();
    Advisor.Advice advice = advisor.advice(overloaded).orElse(null);
    Load load =
        overloaded.isEmpty()
            ? history.loadOver(LoadHistory.SMOOTHING, limits.policy())
            : advisor.recent();
    Autoscaling measured =
        Reports.withLoad(
            state,
            topology,
            load,
            advisor.sizing(),
            advice == null ? topology.size() : advice.size(),
            now);
    Transition transition;
    if (advice != null) {
      Optional<String> forbidden =
          limits
              .whyOnlyAdvice(now)
              .or(
                  () ->
                      Steps.backingOff(state, advice.kind(), now)
                          .map(
                              failure ->
                                  "The next try is at "
                                      + failure.retryAt()
                                      + ". "
                                      + failure.message()));
      if (forbidden.isEmpty()) {
        return Steps.decide(measured, advice, topology, limits, now);
      }
      transition =
          Transition.informing(
              measured
                  .withState(AutoscalerState.ADVISING)
                  .withMessage(
                      advice.why()
                          + " Baton would rescale "
                          + Reports.changes(topology, advice.size())
                          + ". "
                          + forbidden.get()),
              "ScalingReport");
    } else {
      transition =
          overloaded.stream()
              .flatMap(
                  vertex ->
                      advisor
                          .sizing()
                          .limitOf(vertex, topology.size())
                          .map(
                              limit ->
                                  "'"
                                      + vertex.name()
                                      + "' cannot keep up, and cannot grow. "
                                      + limit)
                          .stream())
              .findFirst()
              .map(
                  message ->
                      Transition.warning(
                          measured.withState(AutoscalerState.LIMITED).withMessage(message),
                          "ScalingLimited"))
              .orElse(
                  Transition.quietly(
                      measured
                          .withState(AutoscalerState.BALANCED)
                          .withMessage("The job has the size that its load calls for.")));
    }
    if (!Reports.isNews(state, transition.state(), load, now)) {
      return Transition.quietly(state);
    }
    return transition.state().state() == state.state()
        ? Transition.quietly(transition.state())
        : transition;
  }

  /** A vertex that now has time to spare has gained enough, whatever its throughput. */
  private static Optional<String> whyIneffective(
      Bottleneck before, LoadHistory history, AutoscalerPolicy policy) {
    Vertex vertex = history.topology().find(before.vertex()).orElse(null);
    Load load = history.loadOver(LoadHistory.SMOOTHING, policy);
    if (vertex == null || policy.leastGain().isEmpty() || load.busy(vertex) < 0.9) {
      return Optional.empty();
    }
    double expected =
        vertex.largestShare(before.parallelism()) / vertex.largestShare(vertex.parallelism()) - 1;
    double capacity = load.throughput(vertex) / load.busy(vertex);
    if (capacity / before.capacity() - 1 >= policy.leastGain().get() * expected) {
      return Optional.empty();
    }
    return Optional.of(
        "'%s' processes %d records a second with %d subtasks, and %d with %d. %s"
            .formatted(
                vertex.name(),
                Math.round(capacity),
                vertex.parallelism(),
                Math.round(before.capacity()),
                before.parallelism(),
                history.last().of(vertex.id()).skew() >= HOT_KEY_SKEW
                    ? "One subtask does much of the work, as with a hot key."
                    : "All its subtasks are busy, so something that they share holds them back, such as a sink or the nodes' CPUs."));
  }

  private static boolean hasTwoIntervals(LoadHistory history) {
    return history.samples().size() >= 3;
  }

  private static boolean isSilent(LoadHistory history, Instant now) {
    return now.isAfter(
        (history.samples().isEmpty() ? history.since() : history.last().at()).plus(STALE));
  }
}
