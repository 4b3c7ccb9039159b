package dev.baton.submitter.check;

import dev.baton.submitter.graph.BuiltGraph;
import dev.baton.submitter.graph.NamesInCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the states whose names the code that wrote them had, and the new code lacks. It misses a
 * name that is built at run time, and may report one that has only moved to a class that the
 * operator does not use directly.
 */
public final class StatesLeftBehind {
  private StatesLeftBehind() {}

  /**
   * One warning for each operator that has such states.
   *
   * @param stored by the id of the operator that would take the state
   * @param writer the {@link NamesInCode} of the job that wrote the snapshot
   */
  public static List<String> warnings(
      BuiltGraph graph, Map<String, StoredOperator> stored, Map<String, Set<String>> writer) {
    List<String> warnings = new ArrayList<>();
    stored.forEach(
        (id, operator) -> {
          Set<String> before = writer.getOrDefault(operator.storedId(), Collections.emptySet());
          Set<String> now = before.isEmpty() ? null : graph.namesInCode().hashes().get(id);
          if (now == null) {
            return;
          }
          List<String> states =
              operator.stateNames().stream()
                  .filter(state -> before.contains(NamesInCode.hash(state)))
                  .filter(state -> !now.contains(NamesInCode.hash(state)))
                  .collect(Collectors.toList());
          if (!states.isEmpty()) {
            warnings.add(
                "The code of the operator "
                    + graph.operatorName(id)
                    + (states.size() == 1
                        ? " no longer names its state '"
                        : " no longer names its states '")
                    + String.join("', '", states)
                    + "'. A renamed state begins empty, and the old one is carried along unused.");
          }
        });
    return warnings;
  }
}
