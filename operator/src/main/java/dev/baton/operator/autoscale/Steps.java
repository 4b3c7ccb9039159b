package dev.baton.operator.autoscale;

import dev.baton.api.status.AutoscalerState;
import dev.baton.api.status.Autoscaling;
import dev.baton.api.status.Bottleneck;
import dev.baton.api.status.JobSize;
import dev.baton.api.status.RetryState;
import dev.baton.api.status.ScalingCeiling;
import dev.baton.api.status.ScalingFloor;
import dev.baton.api.status.ScalingKind;
import dev.baton.api.status.ScalingStep;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The transitions of a step: it is decided, and then withdrawn, failed or applied. One that was
 * applied is kept or undone.
 */
public final class Steps {
  private static final Duration FIRST_RETRY = Duration.ofMinutes(1);
  private static final int MOST_DOUBLINGS = 8;

  /** Quotas are raised and nodes are added, so a larger size is tried again after this time. */
  private static final Duration NO_ROOM_LASTS = Duration.ofMinutes(15);

  /** Hot keys cool down and sinks recover. */
  private static final Duration NO_GAIN_LASTS = Duration.ofHours(1);

  /** With fewer TaskManagers, it can take this long until memory or disk runs out. */
  private static final Duration SHRINK_WATCHED = Duration.ofMinutes(30);

  private static final Duration FLOOR_LASTS = Duration.ofDays(1);

  private static final int MOST_EARLY_SHRINKS = 6;

  private Steps() {}

  static Transition decide(
      Autoscaling state, Advisor.Advice advice, Topology topology, Limits limits, Instant now) {
    boolean grows = advice.kind() == ScalingKind.GROW;
    return Transition.informing(
        begin(
            state.withShrink(state.step()),
            new ScalingStep(
                advice.kind(),
                state.chosen(),
                advice.size(),
                describe(advice, topology),
                now,
                advice.kind() == ScalingKind.FIT,
                grows && limits.elastic() ? limits.taskManagers() : null,
                null,
                advice.bottleneck())),
        "ScalingReport");
  }

  /**
   * Gives a step that is not confirmed yet another size. The time that its load has lasted counts.
   */
  static Transition enlarge(
      Autoscaling state, ScalingStep step, Advisor.Advice advice, Topology topology) {
    return Transition.informing(
        begin(state, step.withTo(advice.size()).withMessage(describe(advice, topology))),
        "ScalingReport");
  }

  private static String describe(Advisor.Advice advice, Topology topology) {
    return advice.why() + " Rescaling " + Reports.changes(topology, advice.size()) + ".";
  }

  /** Returns the job to the parallelism of its spec. */
  public static Transition reset(Autoscaling state, String why, Instant now) {
    return Transition.informing(
        begin(
            state,
            takeBack(
                ScalingKind.RESET,
                state,
                null,
                why + " The job returns to the parallelism of its spec.",
                now)),
        "ScalingReport");
  }

  /** Calls off a step that has not interrupted the job. */
  public static Transition withdraw(Autoscaling state, String why) {
    return Transition.informing(
        measuring(withoutPendingStep(state), "The rescale is called off. " + why),
        "ScalingWithdrawn");
  }

  /** The job has been given the step's size. */
  public static Autoscaling applied(Autoscaling state, Limits limits, Instant now) {
    ScalingStep step = Objects.requireNonNull(state.step());
    if (step.kind() == ScalingKind.RESET) {
      return Autoscaling.initial(limits.policy().resetNonce());
    }
    Autoscaling next =
        measuring(state, "Waiting for the job's metrics at its new size.")
            .with()
            .chosen(step.to())
            .step(step.takesBack() ? null : step.withAppliedAt(now))
            .shrink(null)
            .withdrawnAt(null)
            .build();
    Instant shrunkAt = state.shrunkAt();
    if (step.kind() == ScalingKind.SHRINK) {
      return next.withShrunkAt(now);
    }
    if (step.kind() != ScalingKind.GROW || shrunkAt == null) {
      return next;
    }
    Duration window = limits.scaleDownWindow(state.earlyShrinks());
    int change =
        step.decidedAt().isBefore(shrunkAt.plus(window.multipliedBy(2)))
            ? 1
            : step.decidedAt().isAfter(shrunkAt.plus(window.multipliedBy(8))) ? -1 : 0;
    // A vertex with asynchronous calls looks idle until it is overloaded.
    Bottleneck bottleneck = step.bottleneck();
    return (change > 0 && bottleneck != null
            ? withFloor(next, new ScalingFloor(0, bottleneck, now.plus(FLOOR_LASTS)))
            : next)
        .withShrunkAt(null)
        .withEarlyShrinks(Math.max(0, Math.min(MOST_EARLY_SHRINKS, state.earlyShrinks() + change)));
  }

  /** The job has started anew for another reason, so no step of before can be taken or checked. */
  public static Autoscaling restarted(Autoscaling state) {
    return measuring(state.withStep(null).withShrink(null), "Waiting for the job's metrics.");
  }

  /**
   * The step could not be taken, or the job did not start with it. The size before holds, and the
   * next step of that kind backs off.
   */
  public static Transition failed(Autoscaling state, String why, Instant now) {
    ScalingStep step = Objects.requireNonNull(state.step());
    return Transition.warning(
        measuring(
                withoutPendingStep(backOff(state, why, now)),
                "The job keeps its former size. " + why)
            .withChosen(step.from()),
        "ScalingFailed");
  }

  /** The step could not be taken, and is tried again after a back-off. */
  public static Transition postponed(Autoscaling state, String why, Instant now) {
    return Transition.warning(
        backOff(state, why, now)
            .withMessage("The job has yet to return to its former size. " + why),
        "ScalingFailed");
  }

  /** What was found about a job's load no longer holds once it has ended. */
  public static Autoscaling withoutVerdict(Autoscaling state) {
    return state.state() == AutoscalerState.MEASURING
        ? state
        : measuring(state, "Waiting for the job's metrics.");
  }

  /** The step's TaskManagers have found no room. The next step goes as far as fits. */
  public static Transition lacksRoom(Autoscaling state, int slotsThatFit, String why, Instant now) {
    String cause = "There is room for only about " + slotsThatFit + " slots. " + why;
    return Transition.warning(
        measuring(
            withCeiling(
                withoutPendingStep(state),
                new ScalingCeiling(null, slotsThatFit, now.plus(NO_ROOM_LASTS), cause)),
            cause),
        "ScalingLimited");
  }

  /** The job has the step's size and does not work with it. */
  public static Transition undoFailing(Autoscaling state, String why, Instant now) {
    return Transition.warning(undo(backOff(state, why, now), why, now), "ScalingFailed");
  }

  /** The vertex that the step was for is no faster with more subtasks. */
  static Transition undoIneffective(
      Autoscaling state, Bottleneck bottleneck, String why, Instant now) {
    ScalingCeiling ceiling =
        new ScalingCeiling(
            bottleneck.vertex(), bottleneck.parallelism(), now.plus(NO_GAIN_LASTS), why);
    // Its size was not what held it back, so its capacity says nothing about a shrink.
    Autoscaling next = withoutFloor(withCeiling(state, ceiling), Optional.of(bottleneck.vertex()));
    return Transition.warning(undo(next, why, now), "IneffectiveScaling");
  }

  /** The failure after which a step of that kind still has to wait, if any. */
  public static Optional<RetryState> backingOff(Autoscaling state, ScalingKind kind, Instant now) {
    return lastFailure(state, kind)
        .filter(failure -> failure.retryAt() != null && now.isBefore(failure.retryAt()));
  }

  /** The step has had its effect. A shrink can still be undone for a while. */
  static Autoscaling kept(Autoscaling state, ScalingStep step, Instant now) {
    if (step.kind() == ScalingKind.SHRINK
        && now.isBefore(Objects.requireNonNull(step.appliedAt()).plus(SHRINK_WATCHED))) {
      return state;
    }
    return state
        .withStep(null)
        .withFailure(lastFailure(state, step.kind()).isPresent() ? null : state.failure());
  }

  private static Autoscaling withoutPendingStep(Autoscaling state) {
    return state.withStep(state.shrink()).withShrink(null);
  }

  private static Optional<RetryState> lastFailure(Autoscaling state, ScalingKind kind) {
    return Optional.ofNullable(state.failure())
        .filter(failure -> failure.reason().equals(kind.name()));
  }

  private static Autoscaling undo(Autoscaling state, String why, Instant now) {
    return begin(
        state,
        takeBack(
            ScalingKind.UNDO,
            state,
            Objects.requireNonNull(state.step()).from(),
            why + " The job returns to its former size.",
            now));
  }

  private static Autoscaling backOff(Autoscaling state, String why, Instant now) {
    ScalingStep step = Objects.requireNonNull(state.step());
    ScalingKind kind = step.kind();
    JobSize to = step.to();
    int before = lastFailure(state, kind).map(RetryState::count).orElse(0);
    Autoscaling bounded =
        kind == ScalingKind.SHRINK && !step.pending() && to != null
            ? withFloor(state, new ScalingFloor(2 * to.slots(), null, now.plus(FLOOR_LASTS)))
            : state;
    return bounded.withFailure(
        new RetryState(
            0,
            before + 1,
            kind.name(),
            why,
            now.plus(FIRST_RETRY.multipliedBy(1L << Math.min(before, MOST_DOUBLINGS)))));
  }

  private static ScalingStep takeBack(
      ScalingKind kind, Autoscaling state, @Nullable JobSize to, String message, Instant now) {
    return new ScalingStep(kind, state.chosen(), to, message, now, true, null, null, null);
  }

  private static Autoscaling begin(Autoscaling state, ScalingStep step) {
    return state.with().step(step).state(AutoscalerState.RESCALING).message(step.message()).build();
  }

  private static Autoscaling measuring(Autoscaling state, String message) {
    return state.withState(AutoscalerState.MEASURING).withMessage(message);
  }

  private static Autoscaling withFloor(Autoscaling state, ScalingFloor floor) {
    return state.withFloors(
        Stream.concat(withoutFloor(state, vertexOf(floor)).floors().stream(), Stream.of(floor))
            .toList());
  }

  private static Autoscaling withoutFloor(Autoscaling state, Optional<String> vertex) {
    return state.withFloors(
        state.floors().stream().filter(floor -> !vertexOf(floor).equals(vertex)).toList());
  }

  private static Optional<String> vertexOf(ScalingFloor floor) {
    return Optional.ofNullable(floor.bottleneck()).map(Bottleneck::vertex);
  }

  private static Autoscaling withCeiling(Autoscaling state, ScalingCeiling ceiling) {
    return state.withCeilings(
        Stream.concat(
                state.ceilings().stream()
                    .filter(other -> !Objects.equals(other.vertex(), ceiling.vertex())),
                Stream.of(ceiling))
            .toList());
  }
}
