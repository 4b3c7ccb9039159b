package dev.baton.submitter.check;

import dev.baton.submitter.attempt.Background;
import dev.baton.submitter.graph.BuiltGraph;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeutils.CompositeTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.state.StateSerializerProvider;
import org.apache.flink.streaming.api.graph.StreamConfig;

/**
 * Finds the state that the new job's classes cannot read, which Flink finds only on the
 * TaskManagers. It calls no method of an operator or a function, and so has no side effect. The
 * serializers of values are not known before an operator runs, so only keys can be compared.
 */
final class SerializerCheck {
  /** Subtasks differ only in the states that they register on first use. */
  private static final int MOST_SUBTASKS = 16;

  private final BuiltGraph graph;

  /** The names of the states in the headers that have been read, by operator id. */
  final Map<String, Set<String>> statesRead = new TreeMap<>();

  SerializerCheck(BuiltGraph graph) {
    this.graph = graph;
  }

  /**
   * Reads the headers of every state that the graph would take.
   *
   * @param states by the generated id of the operator that would take them
   */
  List<String> conflicts(Map<OperatorID, OperatorState> states) throws IOException {
    Map<StateHeader, StreamConfig> operators = new LinkedHashMap<>();
    for (JobVertex vertex : graph.jobGraph().getVertices()) {
      for (StreamConfig operator :
          new StreamConfig(vertex.getConfiguration())
              .getTransitiveChainedTaskConfigsWithSelf(graph.loader())
              .values()) {
        OperatorState state = states.get(operator.getOperatorID());
        if (state != null) {
          state.getStates().stream()
              .limit(MOST_SUBTASKS)
              .flatMap(StateHeader::of)
              .forEach(header -> operators.put(header, operator));
        }
      }
    }
    Set<String> conflicts = new LinkedHashSet<>();
    for (StateHeader header :
        Background.readInParallel(
            operators.keySet(), each -> Optional.of(each.read(graph.loader())))) {
      StreamConfig operator = Objects.requireNonNull(operators.get(header));
      String id = operator.getOperatorID().toHexString();
      statesRead.computeIfAbsent(id, unused -> new TreeSet<>()).addAll(header.states());
      String subject =
          "The operator " + graph.operatorNames().getOrDefault(id, id) + " has stored ";
      TypeSerializer<Object> key = operator.getStateKeySerializer(graph.loader());
      if (header.isKeyed() && key == null) {
        // Flink would drop this state without a word.
        conflicts.add(subject + "keyed state, and is no longer keyed.");
      } else if (header.unreadable().isPresent()) {
        conflicts.add(subject + header.unreadable().get() + ".");
      } else if (key != null) {
        header
            .key()
            .flatMap(stored -> changedKey(stored, key))
            .ifPresent(change -> conflicts.add(subject + change));
      }
    }
    return new ArrayList<>(conflicts);
  }

  /** Flink migrates values, but never keys. */
  @SuppressWarnings("unchecked") // Whether the two are of one type is the very question.
  private static Optional<String> changedKey(
      TypeSerializerSnapshot<?> stored, TypeSerializer<Object> key) {
    TypeSerializerSchemaCompatibility<Object> compatibility =
        StateSerializerProvider.fromNewRegisteredSerializer(key)
            .setPreviousSerializerSnapshotForRestoredState((TypeSerializerSnapshot<Object>) stored);
    if (!compatibility.isIncompatible() && !compatibility.isCompatibleAfterMigration()) {
      return Optional.empty();
    }
    String before = typeName(stored);
    String after = typeName(key.snapshotConfiguration());
    return Optional.of(
        "its state under keys of the type "
            + before
            + (before.equals(after)
                ? ", whose fields have changed"
                : ", and is now keyed by " + after)
            + ". The type of a key cannot change.");
  }

  /**
   * Names the type by its serializer, such as Long or {@code Tuple<String, Int>}, or by a POJO's
   * class.
   */
  private static String typeName(TypeSerializerSnapshot<?> snapshot) {
    String name = snapshot.getClass().getSimpleName().replaceFirst("(Serializer)?Snapshot$", "");
    if (snapshot instanceof CompositeTypeSerializerSnapshot) {
      return Arrays.stream(
              ((CompositeTypeSerializerSnapshot<?, ?>) snapshot).getNestedSerializerSnapshots())
          .map(SerializerCheck::typeName)
          .collect(Collectors.joining(", ", name + "<", ">"));
    }
    Object pojo = name.equals("Pojo") ? snapshot.restoreSerializer().createInstance() : null;
    return pojo == null ? name : pojo.getClass().getName();
  }
}
