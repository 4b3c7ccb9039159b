package dev.baton.submitter.check;

import dev.baton.submitter.graph.BuiltGraph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeutils.CompositeTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.runtime.state.StateSerializerProvider;
import org.jspecify.annotations.Nullable;

/**
 * Finds the state that the new job's classes cannot read, which Flink finds only on the
 * TaskManagers. It calls no method of an operator or a function, and so has no side effect. The
 * serializers of values are not known before an operator runs, so only keys can be compared.
 */
public final class SerializerCheck {
  private SerializerCheck() {}

  /**
   * Judges the headers of every state that the graph would take.
   *
   * @param stored by the id of the operator that would take the state
   */
  public static List<String> conflicts(BuiltGraph graph, Map<String, StoredOperator> stored) {
    Set<String> conflicts = new LinkedHashSet<>();
    graph
        .operatorConfigs()
        .forEach(
            (id, config) -> {
              StoredOperator operator = stored.get(id);
              if (operator != null) {
                String subject = "The operator " + graph.operatorName(id) + " has stored ";
                TypeSerializer<Object> key = config.getStateKeySerializer(graph.loader());
                for (StateHeader header : operator.headers()) {
                  conflict(header, key).ifPresent(what -> conflicts.add(subject + what));
                }
              }
            });
    return new ArrayList<>(conflicts);
  }

  private static Optional<String> conflict(
      StateHeader header, @Nullable TypeSerializer<Object> key) {
    if (header.isKeyed() && key == null) {
      // Flink would drop this state without a word.
      return Optional.of("keyed state, and is no longer keyed.");
    }
    if (header.unreadable().isPresent()) {
      return Optional.of(header.unreadable().get() + ".");
    }
    return key == null ? Optional.empty() : header.key().flatMap(stored -> changedKey(stored, key));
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
