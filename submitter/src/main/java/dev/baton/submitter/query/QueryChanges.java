package dev.baton.submitter.query;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/**
 * Compares the query that wrote a snapshot with the one that is to restore it. Flink matches state
 * to a query's operators by their place in the graph alone, so a changed query can inherit state
 * that means something else, and give wrong results without any error.
 */
public final class QueryChanges {
  private final Query before;
  private final Query after;
  private final Set<String> withState;

  /** For each stateful operator whose computation the new query still has, that one's id. */
  private final Map<String, String> successors = new TreeMap<>();

  /** The unchanged operators whose state holds the results of a changed one. */
  private final Set<String> dependents = new TreeSet<>();

  /**
   * Matches the operators of two queries.
   *
   * @param withState the ids of the operators that have state in the snapshot
   */
  public QueryChanges(Query before, Query after, Set<String> withState) {
    this.before = before;
    this.after = after;
    this.withState = new TreeSet<>(withState);
    this.withState.retainAll(before.operators.keySet());
    // The surest matches come first, and each operator is matched once.
    matchUniquely(
        (old, next) ->
            same(old, next) && old.sources.equals(next.sources) && old.sinks.equals(next.sinks));
    matchUniquely((old, next) -> same(old, next) && old.sources.equals(next.sources));
    for (String id : this.withState) {
      Computation old = old(id);
      Computation next = after.operators.get(id);
      if (next != null
          && (same(old, next) || (!old.described && !next.described))
          && !successors.containsValue(id)) {
        successors.putIfAbsent(id, id);
      }
    }
    for (String id : this.withState) {
      if (old(id).described && followsARestart(id, new HashSet<>())) {
        dependents.add(id);
      }
    }
    dependents.retainAll(successors.keySet());
    successors.keySet().removeAll(dependents);
  }

  /**
   * Whether an operator before it starts empty, and so will never take back what it has emitted.
   */
  private boolean followsARestart(String id, Set<String> visited) {
    return old(id).inputs.stream()
        .filter(input -> covers(input) && visited.add(input))
        .anyMatch(
            input ->
                (withState.contains(input)
                        && !successors.containsKey(input)
                        && old(input).retracts())
                    || followsARestart(input, visited));
  }

  /**
   * Whether the new query has its computation more than once, so that its state has no sure place.
   */
  public boolean isAmbiguous(String id) {
    return !successors.containsKey(id)
        && !dependents.contains(id)
        && after.operators.entrySet().stream()
            .anyMatch(
                next ->
                    !successors.containsValue(next.getKey())
                        && same(old(id), next.getValue())
                        && old(id).sources.equals(next.getValue().sources));
  }

  private void matchUniquely(BiPredicate<Computation, Computation> matches) {
    Map<String, String> found = new TreeMap<>();
    for (String id : withState) {
      List<String> candidates =
          after.operators.entrySet().stream()
              .filter(
                  next ->
                      !successors.containsValue(next.getKey())
                          && matches.test(old(id), next.getValue()))
              .map(Map.Entry::getKey)
              .collect(Collectors.toList());
      if (!successors.containsKey(id) && candidates.size() == 1) {
        found.put(id, candidates.get(0));
      }
    }
    found.forEach(
        (id, next) -> {
          if (Collections.frequency(found.values(), next) == 1) {
            successors.put(id, next);
          }
        });
  }

  private static boolean same(Computation old, Computation next) {
    return old.differences(next).isEmpty();
  }

  private Computation old(String id) {
    return Objects.requireNonNull(before.operators.get(id));
  }

  /** Whether the operator belongs to the query that wrote the snapshot. */
  public boolean covers(String id) {
    return before.operators.containsKey(id);
  }

  /** The operator of the new query that can go on from this one's state, if any. */
  public Optional<String> successor(String id) {
    return Optional.ofNullable(successors.get(id));
  }

  /**
   * The stateful operators whose state Flink would not give to their successor, or that have none.
   */
  public List<String> affected() {
    return withState.stream()
        .filter(id -> !id.equals(successors.get(id)))
        .collect(Collectors.toList());
  }

  /** Says in the query's terms what has become of an affected operator. */
  public String describe(String id) {
    Computation old = old(id);
    if (successors.containsKey(id)) {
      return old + " is unchanged, but has moved to another place in the plan.";
    }
    if (dependents.contains(id)) {
      return old + " holds the results of a changed operator.";
    }
    if (isAmbiguous(id)) {
      return old
          + " is in the query more than once and has moved in the plan, so its state cannot be told from the other's.";
    }
    // Another Calc before it is enough to give the changed operator a new id.
    Computation next =
        after.operators.entrySet().stream()
            .filter(each -> !successors.containsValue(each.getKey()))
            .filter(each -> each.getValue().kind.equals(old.kind) || each.getKey().equals(id))
            .min(
                Comparator.comparing(
                        (Map.Entry<String, Computation> each) ->
                            !each.getValue().kind.equals(old.kind))
                    .thenComparing(each -> !each.getKey().equals(id)))
            .map(Map.Entry::getValue)
            .orElse(null);
    List<String> differences = next == null ? Collections.emptyList() : old.differences(next);
    return differences.isEmpty()
        ? old + " has no counterpart in the new query."
        : old + " has changed: " + String.join("; ", differences) + ".";
  }
}
