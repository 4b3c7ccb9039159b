package dev.baton.operator.autoscale;

import dev.baton.api.status.Autoscaling;
import java.util.Optional;

/** The autoscaler's next state, and the event that tells of the change, if there is one. */
public record Transition(Autoscaling state, Optional<Event> event) {

  /** For Kubernetes. */
  public record Event(boolean warning, String reason, String message) {}

  static Transition quietly(Autoscaling state) {
    return new Transition(state, Optional.empty());
  }

  /** The event has the state's message. */
  static Transition informing(Autoscaling state, String reason) {
    return new Transition(state, Optional.of(new Event(false, reason, state.message())));
  }

  static Transition warning(Autoscaling state, String reason) {
    return new Transition(state, Optional.of(new Event(true, reason, state.message())));
  }
}
