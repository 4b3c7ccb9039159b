package dev.baton.operator.decide.draft;

import dev.baton.api.status.Autoscaling;
import dev.baton.api.status.JobSize;
import dev.baton.api.status.Purpose;
import dev.baton.api.status.ScalingKind;
import dev.baton.api.status.ScalingStep;
import dev.baton.operator.autoscale.Transition;
import dev.baton.operator.decide.model.Notice;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The autoscaler's state, which status.autoscaling records. */
public final class AutoscalingDraft {
  private final Effects effects;
  private @Nullable Autoscaling state;

  AutoscalingDraft(@Nullable Autoscaling stored, Effects effects) {
    state = stored;
    this.effects = effects;
  }

  public boolean exists() {
    return state != null;
  }

  public Autoscaling get() {
    return Objects.requireNonNull(state, "The job is not autoscaled.");
  }

  /** The step that has yet to reach the job. */
  public Optional<ScalingStep> pendingStep() {
    return Optional.ofNullable(state).flatMap(Autoscaling::pendingStep);
  }

  public boolean isPending(ScalingKind kind) {
    return pendingStep().filter(step -> step.kind() == kind).isPresent();
  }

  /** The step that has reached the job, and has not been checked yet. */
  public Optional<ScalingStep> appliedStep() {
    return Optional.ofNullable(state).map(Autoscaling::step).filter(step -> !step.pending());
  }

  /** The size that a new attempt with that purpose gets; empty for that of the spec. */
  public Optional<JobSize> sizeFor(Purpose purpose) {
    return Optional.ofNullable(state).flatMap(each -> each.sizeFor(purpose));
  }

  public boolean hasChosen() {
    return state != null && state.chosen() != null;
  }

  public @Nullable Autoscaling toStatus() {
    return state;
  }

  public void record(Autoscaling next) {
    state = next;
  }

  public void record(Transition transition) {
    state = transition.state();
    transition
        .event()
        .ifPresent(
            event -> effects.add(new Notice(event.warning(), event.reason(), event.message())));
  }

  public void clear() {
    state = null;
  }
}
