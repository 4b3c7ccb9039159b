package dev.baton.submitter.query;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;

/** Works out what each operator of a graph computes, from the planner's descriptions. */
final class QueryReader {
  /** The planner's terms that bear on state, each with the word that messages use for it. */
  private static final Map<String, String> TERMS = new LinkedHashMap<>();

  static {
    Stream.of("groupBy", "partitionBy", "partitionKeys", "key", "pk", "partialAggGrouping")
        .forEach(term -> TERMS.put(term, "key"));
    Stream.of("window", "leftWindow", "rightWindow", "windowBounds")
        .forEach(term -> TERMS.put(term, "window"));
    Stream.of("orderBy", "orderKey", "order", "keep").forEach(term -> TERMS.put(term, "order"));
    Stream.of("rankType", "rankRange", "strategy", "offset", "fetch")
        .forEach(term -> TERMS.put(term, "range"));
    Stream.of("joinType", "where").forEach(term -> TERMS.put(term, "condition"));
    Stream.of("pattern", "define").forEach(term -> TERMS.put(term, "pattern"));
  }

  /** The operators whose state holds input rows. */
  private static final Pattern STORES_ROWS =
      Pattern.compile(
          "(?!Lookup).*Join|.*(Rank|Deduplicate|Sort|SortLimit|OverAggregate)|ChangelogNormalize|Match|SinkMaterializer");

  private static final Pattern AGGREGATES = Pattern.compile(".*Aggregate");

  /** What a window aggregate selects besides keys and aggregates. */
  private static final Pattern WINDOW_PROPERTY =
      Pattern.compile("(?s)(start|end|rowtime|proctime|slice_end|window_end)\\([\\w$]+\\).*");

  private final StreamGraph graph;
  private final UnaryOperator<String> mask;
  private final Map<Integer, List<Column>> outputs = new HashMap<>();

  QueryReader(StreamGraph graph, UnaryOperator<String> mask) {
    this.graph = graph;
    this.mask = mask;
  }

  Optional<Description> description(StreamNode node) {
    return Description.parse(mask.apply(node.getOperatorDescription()));
  }

  /** Takes the operator id of each node of the graph. */
  Computation computation(StreamNode node, Map<Integer, String> ids) {
    List<String> inputIds =
        inputs(node).stream().map(input -> ids.get(input.getId())).collect(Collectors.toList());
    List<String> sources = ends(node, this::inputs);
    List<String> sinks = ends(node, this::consumers);
    Description own = description(node).orElse(null);
    if (own == null) {
      return new Computation(
          name(node),
          false,
          Collections.emptyMap(),
          Collections.emptyList(),
          Collections.emptyList(),
          inputIds,
          sources,
          sinks);
    }
    // The second half of a two-phase aggregation names only the accumulators of the first.
    StreamNode first =
        inputs(node).stream()
            .filter(
                input ->
                    description(input)
                        .filter(
                            local ->
                                own.kind.equals(local.kind.replaceFirst("^Local", "Global"))
                                    && !own.kind.equals(local.kind))
                        .isPresent())
            .findFirst()
            .orElse(node);
    Description described = description(first).orElse(own);
    List<Column> input = inputColumns(first);
    boolean storesRows = STORES_ROWS.matcher(own.kind).matches();
    boolean aggregates = AGGREGATES.matcher(own.kind).matches();
    Map<String, String> terms = new TreeMap<>();
    if (storesRows || aggregates) {
      TERMS.forEach(
          (term, word) ->
              described
                  .term(term)
                  .ifPresent(
                      value ->
                          // A sink's primary key has the sink's own names.
                          terms.merge(
                              word,
                              term.equals("pk") ? value : Column.resolve(value, input),
                              (a, b) -> a + ", " + b)));
      if (own.kind.endsWith("Join")) {
        terms.put(
            "sides",
            sides(node).stream()
                .map(side -> String.join("+", ends(side, this::inputs)))
                .collect(Collectors.joining(", ")));
      }
    } else if (inputs(node).isEmpty()) {
      terms.put("table", name(node));
    }
    return new Computation(
        own.kind,
        true,
        terms,
        aggregates ? aggregates(described, input) : Collections.emptyList(),
        storesRows ? input : Collections.emptyList(),
        inputIds,
        sources,
        sinks);
  }

  private static List<String> aggregates(Description description, List<Column> input) {
    return description.items("select").stream()
        .filter(item -> item.contains("(") && !WINDOW_PROPERTY.matcher(item).matches())
        .map(item -> Column.of(item, input).expression)
        .collect(Collectors.toList());
  }

  /** For a join, the left input's columns and then the right one's. A union counts as one input. */
  private List<Column> inputColumns(StreamNode node) {
    return sides(node).stream()
        .flatMap(side -> outputColumns(side).stream())
        .collect(Collectors.toList());
  }

  private List<StreamNode> sides(StreamNode node) {
    Map<Integer, StreamNode> sides = new TreeMap<>();
    node.getInEdges()
        .forEach(edge -> sides.putIfAbsent(edge.getTypeNumber(), graph.getSourceVertex(edge)));
    return new ArrayList<>(sides.values());
  }

  private List<Column> outputColumns(StreamNode node) {
    List<Column> known = outputs.get(node.getId());
    if (known != null) {
      return known;
    }
    List<Column> input = inputColumns(node);
    Description description = description(node).orElse(null);
    List<String> items =
        description == null
            ? Collections.emptyList()
            : description.items(node.getInEdges().isEmpty() ? "fields" : "select");
    // A join passes all columns on in their order, and renames those whose names collide.
    boolean byPosition =
        description != null && description.kind.endsWith("Join") && items.size() == input.size();
    int left = byPosition && !input.isEmpty() ? outputColumns(sides(node).get(0)).size() : 0;
    List<Column> output = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      output.add(
          byPosition
              ? new Column(items.get(i), (i < left ? "left." : "right.") + input.get(i).expression)
              : Column.of(items.get(i), input));
    }
    outputs.put(node.getId(), items.isEmpty() ? input : output);
    return items.isEmpty() ? input : output;
  }

  /** The names of the operators at which the graph ends, in one direction from the node. */
  private List<String> ends(StreamNode node, Function<StreamNode, List<StreamNode>> neighbours) {
    Set<String> names = new TreeSet<>();
    Set<Integer> visited = new HashSet<>();
    Deque<StreamNode> pending = new ArrayDeque<>(Collections.singleton(node));
    while (!pending.isEmpty()) {
      StreamNode next = pending.pop();
      if (visited.add(next.getId())) {
        List<StreamNode> further = neighbours.apply(next);
        pending.addAll(further);
        if (further.isEmpty()) {
          names.add(name(next));
        }
      }
    }
    return new ArrayList<>(names);
  }

  private List<StreamNode> inputs(StreamNode node) {
    return node.getInEdges().stream().map(graph::getSourceVertex).collect(Collectors.toList());
  }

  private List<StreamNode> consumers(StreamNode node) {
    return node.getOutEdges().stream().map(graph::getTargetVertex).collect(Collectors.toList());
  }

  /**
   * A source's table, or else the operator's name without the numbers that the planner counts up.
   */
  private String name(StreamNode node) {
    // table=[[catalog, database, name, what was pushed down...]]
    List<String> table =
        description(node)
            .flatMap(description -> description.term("table"))
            .filter(term -> node.getInEdges().isEmpty() && term.startsWith("["))
            .map(term -> Description.split(term.substring(1, term.length() - 1), ", "))
            .orElse(Collections.emptyList());
    String name =
        table.stream()
            .filter(part -> !part.contains("="))
            .reduce((outer, inner) -> inner)
            .orElse(mask.apply(node.getOperatorName()));
    return name.replaceAll("\\[\\d+]|\\$\\d+(?=\\*)", "");
  }
}
