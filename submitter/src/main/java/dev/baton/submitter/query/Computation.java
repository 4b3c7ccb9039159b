package dev.baton.submitter.query;

import dev.baton.submitter.attempt.Json;
import dev.baton.submitter.report.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;

/** All that decides what one operator's state means. The names of its results are no part of it. */
final class Computation {
  /** The planner's name for it, such as GroupAggregate, or else the operator's own name. */
  final String kind;

  /** Whether the planner has described it. If not, nothing but its name is known. */
  final boolean described;

  /** Its keys, window, order and conditions, by the words that SQL has for them. */
  private final Map<String, String> terms;

  /** In the order in which the state holds their accumulators. */
  private final List<String> aggregates;

  /** The columns of the input rows, if the state holds such rows. */
  private final List<Column> storedColumns;

  /** The ids of the operators before it. */
  final List<String> inputs;

  /** The sources that feed it. */
  final List<String> sources;

  /** The sinks that it feeds. */
  final List<String> sinks;

  Computation(
      String kind,
      boolean described,
      Map<String, String> terms,
      List<String> aggregates,
      List<Column> storedColumns,
      List<String> inputs,
      List<String> sources,
      List<String> sinks) {
    this.kind = kind;
    this.described = described;
    this.terms = terms;
    this.aggregates = aggregates;
    this.storedColumns = storedColumns;
    this.inputs = inputs;
    this.sources = sources;
    this.sinks = sinks;
  }

  static Computation parse(JsonNode json) {
    List<Column> columns = new ArrayList<>();
    json.path("storedColumns")
        .forEach(pair -> columns.add(new Column(pair.path(0).asText(), pair.path(1).asText())));
    return new Computation(
        json.path("kind").asText(),
        json.path("described").asBoolean(),
        Json.entries(json, "terms"),
        Json.texts(json, "aggregates"),
        columns,
        Json.texts(json, "inputs"),
        Json.texts(json, "sources"),
        Json.texts(json, "sinks"));
  }

  JsonNode toJson() {
    ObjectNode json = Json.object().put("kind", kind).put("described", described);
    terms.forEach(json.putObject("terms")::put);
    aggregates.forEach(json.putArray("aggregates")::add);
    ArrayNode columns = json.putArray("storedColumns");
    storedColumns.forEach(column -> columns.addArray().add(column.name).add(column.expression));
    inputs.forEach(json.putArray("inputs")::add);
    sources.forEach(json.putArray("sources")::add);
    sinks.forEach(json.putArray("sinks")::add);
    return json;
  }

  /** Says how the next computation differs. If it does not, it can go on from this one's state. */
  List<String> differences(Computation next) {
    List<String> differences = new ArrayList<>();
    if (!kind.equals(next.kind)) {
      differences.add("in its place is " + next);
      return differences;
    }
    Set<String> names = new TreeSet<>(terms.keySet());
    names.addAll(next.terms.keySet());
    for (String name : names) {
      String before = terms.getOrDefault(name, "none");
      String after = next.terms.getOrDefault(name, "none");
      if (!same(before, after)) {
        differences.add("its " + name + " changes from " + before + " to " + after);
      }
    }
    if (!same(aggregates.toString(), next.aggregates.toString())) {
      differences.addAll(aggregateDifferences(next.aggregates));
    }
    if (!storesTheSameColumns(next.storedColumns)) {
      differences.add(
          "the columns that it stores change from "
              + names(storedColumns)
              + " to "
              + names(next.storedColumns));
    }
    return differences;
  }

  private List<String> aggregateDifferences(List<String> next) {
    List<String> added = new ArrayList<>(next);
    aggregates.forEach(added::remove);
    List<String> removed = new ArrayList<>(aggregates);
    next.forEach(removed::remove);
    List<String> differences = new ArrayList<>();
    added.forEach(aggregate -> differences.add("the aggregate " + aggregate + " is added"));
    removed.forEach(aggregate -> differences.add("the aggregate " + aggregate + " is removed"));
    if (differences.isEmpty()) {
      differences.add("its aggregates are reordered to " + String.join(", ", next));
    }
    return differences;
  }

  /**
   * A column may be renamed, or worked out in a new way, since the rows from before are still what
   * they were. It may not take another's place.
   */
  private boolean storesTheSameColumns(List<Column> next) {
    if (storedColumns.size() != next.size()) {
      return false;
    }
    for (int i = 0; i < next.size(); i++) {
      Column before = storedColumns.get(i);
      Column after = next.get(i);
      if (!same(before.expression, after.expression)
          && (!before.name.equals(after.name)
              || storedColumns.stream()
                  .anyMatch(other -> other.expression.equals(after.expression)))) {
        return false;
      }
    }
    return true;
  }

  /**
   * Either may have a Secret's value masked that the other has not, since the Secrets can change.
   */
  private static boolean same(String one, String other) {
    return one.equals(other) || matchesMasked(one, other) || matchesMasked(other, one);
  }

  private static boolean matchesMasked(String masked, String text) {
    return masked.contains(Secrets.MASK)
        && text.matches(
            Stream.of(masked.split(Pattern.quote(Secrets.MASK), -1))
                .map(Pattern::quote)
                .collect(Collectors.joining("[^,()]+")));
  }

  /** Whether it takes back rows that it has emitted, which only its state remembers. */
  boolean retracts() {
    return kind.matches(
        "(Global|Incremental|Python)?Group(Table)?Aggregate|Join|Rank|Deduplicate|ChangelogNormalize|(Sort)?Limit");
  }

  private static String names(List<Column> columns) {
    return columns.stream()
        .map(column -> column.expression)
        .collect(Collectors.joining(", ", "(", ")"));
  }

  /** As a message names it, such as "GroupAggregate (COUNT(*), SUM(x); key k)". */
  @Override
  public String toString() {
    List<String> parts = new ArrayList<>();
    if (!aggregates.isEmpty()) {
      parts.add(String.join(", ", aggregates));
    }
    terms.forEach((name, value) -> parts.add(name + " " + value));
    return parts.isEmpty() ? kind : kind + " (" + String.join("; ", parts) + ")";
  }
}
