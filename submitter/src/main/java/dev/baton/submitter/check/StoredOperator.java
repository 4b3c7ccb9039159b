package dev.baton.submitter.check;

import dev.baton.submitter.attempt.Background;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.flink.runtime.checkpoint.OperatorState;

/** What a snapshot says of one operator's states, without their data. */
public final class StoredOperator {
  /** Subtasks differ only in the states that they register on first use. */
  private static final int MOST_SUBTASKS = 16;

  private final OperatorState state;
  private final List<StateHeader> headers;

  private StoredOperator(OperatorState state, List<StateHeader> headers) {
    this.state = state;
    this.headers = Collections.unmodifiableList(headers);
  }

  /** Reads a file for each stateful subtask. The result has the keys of {@code states}. */
  static Map<String, StoredOperator> read(Map<String, OperatorState> states, ClassLoader loader)
      throws IOException {
    Map<StateHeader, String> owners = new LinkedHashMap<>();
    states.forEach(
        (id, state) ->
            state.getStates().stream()
                .limit(MOST_SUBTASKS)
                .flatMap(StateHeader::of)
                .forEach(header -> owners.put(header, id)));
    Map<String, List<StateHeader>> headers =
        Background.readInParallel(owners.keySet(), header -> Optional.of(header.read(loader)))
            .stream()
            .collect(Collectors.groupingBy(owners::get));
    Map<String, StoredOperator> operators = new TreeMap<>();
    states.forEach(
        (id, state) ->
            operators.put(
                id, new StoredOperator(state, headers.getOrDefault(id, new ArrayList<>()))));
    return Collections.unmodifiableMap(operators);
  }

  /** The id in the snapshot, which is not the new operator's if that has a uid hash. */
  String storedId() {
    return state.getOperatorID().toHexString();
  }

  public int maxParallelism() {
    return state.getMaxParallelism();
  }

  public List<StateHeader> headers() {
    return headers;
  }

  public Set<String> stateNames() {
    return headers.stream()
        .flatMap(header -> header.states().stream())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /**
   * Whether it has keyed state of which no header was read, as in a changelog that has not been
   * materialized yet, or in a backend that is not Flink's.
   */
  public boolean lacksKeyedHeader() {
    return state.getStates().stream().anyMatch(subtask -> subtask.getManagedKeyedState().hasState())
        && headers.stream().noneMatch(header -> header.key().isPresent());
  }
}
