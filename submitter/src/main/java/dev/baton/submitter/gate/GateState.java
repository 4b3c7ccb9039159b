package dev.baton.submitter.gate;

import dev.baton.submitter.graph.BuiltGraph;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The gate at one instant. */
public final class GateState {
  private final Phase phase;
  private final @Nullable BuiltGraph graph;
  private final @Nullable Failure failure;

  GateState(Phase phase, @Nullable BuiltGraph graph, @Nullable Failure failure) {
    this.phase = phase;
    this.graph = graph;
    this.failure = failure;
  }

  public Phase phase() {
    return phase;
  }

  public Optional<BuiltGraph> graph() {
    return Optional.ofNullable(graph);
  }

  public Optional<Failure> failure() {
    return Optional.ofNullable(failure);
  }
}
