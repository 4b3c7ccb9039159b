package dev.baton.submitter.check;

import dev.baton.submitter.graph.BuiltGraph;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.runtime.OperatorIDPair;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.jobgraph.OperatorID;

/**
 * Makes the checks of a snapshot against a graph that the JobManager would make at the restore, but
 * while the old job still runs.
 */
public final class StateCheck {
  private static final int NEW_OPERATORS_NAMED = 3;

  private final BuiltGraph graph;
  private final Map<OperatorID, OperatorState> states = new LinkedHashMap<>();
  private final Set<OperatorID> inGraph = new HashSet<>();
  private final FormatCheck formats;

  public StateCheck(BuiltGraph graph, CheckpointMetadata metadata, NextSnapshot next) {
    this.graph = graph;
    metadata.getOperatorStates().forEach(state -> states.put(state.getOperatorID(), state));
    for (JobVertex vertex : graph.jobGraph().getVertices()) {
      for (OperatorIDPair operator : vertex.getOperatorIDs()) {
        inGraph.add(operator.getGeneratedOperatorID());
        operator.getUserDefinedOperatorID().ifPresent(inGraph::add);
      }
    }
    // Before Flink 1.16, which added the properties, RocksDB's full checkpoints look like the
    // heap's.
    formats =
        new FormatCheck(
            graph,
            states.values().stream()
                .filter(state -> metadata.getCheckpointProperties() != null)
                .filter(state -> inGraph.contains(state.getOperatorID()))
                .flatMap(state -> state.getStates().stream())
                .collect(Collectors.toList()),
            next);
  }

  public FormatCheck formats() {
    return formats;
  }

  /** Reads the headers of every state that the graph would take, by the id of its operator. */
  public Map<String, StoredOperator> readHeaders(Set<String> skippedOperators) throws IOException {
    Map<String, OperatorState> taken = new HashMap<>();
    for (JobVertex vertex : graph.jobGraph().getVertices()) {
      for (OperatorIDPair operator : vertex.getOperatorIDs()) {
        stateOf(operator)
            .filter(state -> !skippedOperators.contains(state.getOperatorID().toHexString()))
            .ifPresent(state -> taken.put(operator.getGeneratedOperatorID().toHexString(), state));
      }
    }
    return StoredOperator.read(taken, graph.loader());
  }

  /** Whether the graph has an operator that Flink would give this one's state to. */
  public boolean takes(String operator) {
    return inGraph.stream().anyMatch(id -> id.toHexString().equals(operator));
  }

  public boolean hasUnmatched() {
    return unmatchedStates().findAny().isPresent();
  }

  /** State that no operator of the graph would take; allowNonRestoredState drops it. */
  public List<String> unmatched(Map<String, String> oldNames, Set<String> skippedOperators) {
    String hint = newOperators();
    return unmatchedStates()
        .filter(state -> !skippedOperators.contains(state.getOperatorID().toHexString()))
        .map(
            state ->
                "The snapshot has state of the operator "
                    + oldName(state, oldNames)
                    + ", which the new job lacks"
                    + hint
                    + ".")
        .collect(Collectors.toList());
  }

  /** What makes the restore fail whatever the settings. */
  public List<String> conflicts() {
    List<String> conflicts = new ArrayList<>();
    for (JobVertex vertex : graph.jobGraph().getVertices()) {
      parallelismConflict(vertex).ifPresent(conflicts::add);
    }
    conflicts.addAll(new FinishedOperators(this::stateOf).conflicts(graph.jobGraph()));
    formats.backendConflict().ifPresent(conflicts::add);
    return conflicts;
  }

  private Optional<String> parallelismConflict(JobVertex vertex) {
    boolean stateful =
        vertex.getOperatorIDs().stream()
            .anyMatch(
                operator -> stateOf(operator).filter(StateCheck::hasSubtaskState).isPresent());
    int parallelism = graph.parallelism().of(vertex);
    int max = vertex.getMaxParallelism();
    for (OperatorIDPair operator : vertex.getOperatorIDs()) {
      OperatorState state = stateOf(operator).orElse(null);
      if (state == null) {
        continue;
      }
      int oldMax = state.getMaxParallelism();
      if (max != JobVertex.MAX_PARALLELISM_DEFAULT && max != oldMax) {
        return Optional.of(
            "The max parallelism of the operator "
                + name(operator)
                + " is "
                + max
                + ", but "
                + oldMax
                + " in the snapshot, and it cannot change. Set it back to "
                + oldMax
                + ".");
      }
      if (stateful && parallelism > oldMax) {
        return Optional.of(
            "The parallelism of the operator "
                + name(operator)
                + " is "
                + parallelism
                + ", above the snapshot's max parallelism of "
                + oldMax
                + ". Lower it to "
                + oldMax
                + " or less.");
      }
    }
    return Optional.empty();
  }

  private Optional<OperatorState> stateOf(OperatorIDPair operator) {
    OperatorID id =
        operator
            .getUserDefinedOperatorID()
            .filter(states::containsKey)
            .orElse(operator.getGeneratedOperatorID());
    return Optional.ofNullable(states.get(id));
  }

  private Stream<OperatorState> unmatchedStates() {
    return states.values().stream()
        .filter(state -> !inGraph.contains(state.getOperatorID()))
        .filter(StateCheck::hasState);
  }

  static boolean hasState(OperatorState state) {
    return state.getCoordinatorState() != null || hasSubtaskState(state);
  }

  private static boolean hasSubtaskState(OperatorState state) {
    return state.getStates().stream().anyMatch(OperatorSubtaskState::hasState);
  }

  /** A renamed operator shows up as one that has gone and one that is new. */
  private String newOperators() {
    List<String> names = new ArrayList<>();
    for (JobVertex vertex : graph.jobGraph().getVertices()) {
      vertex.getOperatorIDs().stream()
          .filter(operator -> !stateOf(operator).isPresent())
          .map(this::name)
          .forEach(names::add);
    }
    if (names.isEmpty()) {
      return "";
    }
    String more = names.size() > NEW_OPERATORS_NAMED ? " and others" : "";
    return "; new in it: "
        + names.stream().limit(NEW_OPERATORS_NAMED).collect(Collectors.joining(", "))
        + more;
  }

  private String name(OperatorIDPair operator) {
    return graph.operatorName(operator.getGeneratedOperatorID().toHexString());
  }

  private static String oldName(OperatorState state, Map<String, String> oldNames) {
    String id = state.getOperatorID().toHexString();
    String name = oldNames.get(id);
    if (name == null) {
      name = uidInSnapshot(state).map(uid -> "with uid '" + uid + "'").orElse(null);
    }
    return name == null ? id : name + " [" + id + "]";
  }

  /** Snapshots hold uids from Flink 2.0 on. */
  private static Optional<?> uidInSnapshot(OperatorState state) {
    try {
      return (Optional<?>) OperatorState.class.getMethod("getOperatorUid").invoke(state);
    } catch (ReflectiveOperationException e) {
      return Optional.empty();
    }
  }
}
