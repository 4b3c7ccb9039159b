package dev.baton.submitter.open;

import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.CoordinatedOperatorFactory;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.UdfStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.async.AsyncWaitOperatorFactory;

/**
 * Says which operators may be opened beside the live job. A sink commits or aborts that job's
 * transactions as soon as it is initialized, and a connector can build one from any operator. So
 * only Flink's operators that compute, and those of the job's author, are allowed.
 *
 * <p>Classes are matched by name, since several have moved between Flink 1 and 2.
 */
final class OperatorChoice {
  private static final Pattern COMPUTES =
      Pattern.compile(
          "org\\.apache\\.flink\\.("
              + "streaming\\.api\\.operators\\.(Stream(Map|FlatMap|Filter|GroupedReduce.*)|(Legacy)?(Keyed)?ProcessOperator|(co|async)\\..*)"
              + "|streaming\\.runtime\\.operators\\.windowing\\..*"
              + "|(runtime\\.)?asyncprocessing\\.operators\\..*"
              + "|(cep\\.operator|datastream\\.impl\\.operators)\\..*"
              + "|table\\.runtime\\.operators\\.(?!python\\.).*)");

  private static final String CONNECTOR_PACKAGE =
      "org\\.apache\\.flink\\.(.*\\.)?(connectors?|cdc|sink2?|source|lookup|deltajoin|search|ml)\\..*";

  private static final String CONNECTOR_NAME =
      "(.*[.$])?[^.$]*(Sink|Source|Writ|Reader|Commit)[^.$]*";

  /**
   * The types by which an operator's class shows that it reads or writes another system. The last
   * is that of a look-up join which keeps each key's order.
   */
  private static final Pattern CONNECTOR_OPERATOR =
      Pattern.compile(
          CONNECTOR_PACKAGE + "|" + CONNECTOR_NAME + "|.*\\.TableKeyedAsyncWaitOperator.*");

  /** The same for a function. Iceberg, Hudi and Paimon have functions inside their sinks. */
  private static final Pattern CONNECTOR_FUNCTION =
      Pattern.compile(
          CONNECTOR_PACKAGE
              + "|"
              + CONNECTOR_NAME
              + "|org\\.apache\\.(?!flink\\.).*|org\\.apache\\.flink\\..*\\.(In|Out)putFormat");

  private static final Pattern SINK_WRITER =
      Pattern.compile("org\\.apache\\.flink\\.streaming\\.runtime\\.operators\\.sink\\..*");

  private static final Pattern DECLARES_STATE =
      Pattern.compile("org\\.apache\\.flink\\..*\\.(CheckpointedFunction|ListCheckpointed)");

  /** So many parts of the main class's package, as in com.acme.orders, mark the author's code. */
  private static final int OWN_PACKAGE_PARTS = 3;

  private final Map<Integer, StreamNode> nodes;
  private final String ownPackage;

  OperatorChoice(Collection<StreamNode> graph, String mainClass) {
    nodes = graph.stream().collect(Collectors.toMap(StreamNode::getId, Function.identity()));
    String[] parts = mainClass.split("\\.", -1);
    ownPackage =
        Arrays.stream(parts)
            .limit(Math.min(OWN_PACKAGE_PARTS, parts.length - 1))
            .map(part -> part + ".")
            .collect(Collectors.joining());
  }

  /** What is to be done with an operator. */
  enum Kind {
    ALLOWED,
    SOURCE_OR_SINK,
    /** Nothing shows that it is not a part of a source or a sink, or it cannot run alone. */
    UNKNOWN
  }

  Kind kindOf(StreamNode node) {
    // An operator whose output nothing reads can only be there to write somewhere.
    if (node.getInEdges().isEmpty()
        || node.getOutEdges().isEmpty()
        || followsSinkWriter(node)
        || anyMatches(CONNECTOR_OPERATOR, Stream.of(operatorClass(node)))
        || anyMatches(CONNECTOR_FUNCTION, functionClass(node))) {
      return Kind.SOURCE_OR_SINK;
    }
    boolean known = COMPUTES.matcher(operatorClass(node).getName()).matches() || isOwn(node);
    return known && !(node.getOperatorFactory() instanceof CoordinatedOperatorFactory)
        ? Kind.ALLOWED
        : Kind.UNKNOWN;
  }

  /** Whether it can declare state, even if the snapshot has none of it. */
  boolean mayHaveState(StreamNode node) {
    return node.getStateKeySerializer() != null
        || isOwn(node)
        || anyMatches(DECLARES_STATE, functionClass(node));
  }

  private boolean isOwn(StreamNode node) {
    String name = operatorClass(node).getName();
    return ownPackage.isEmpty()
        ? !name.contains(".")
        : name.startsWith(ownPackage) && !name.startsWith("org.apache.");
  }

  /** What a sink puts between its writer and its committer may be any operator. */
  private boolean followsSinkWriter(StreamNode node) {
    Set<Integer> seen = new HashSet<>();
    Deque<StreamEdge> edges = new ArrayDeque<>(node.getInEdges());
    while (!edges.isEmpty()) {
      StreamNode before = nodes.get(edges.remove().getSourceId());
      if (before != null && seen.add(before.getId())) {
        if (SINK_WRITER.matcher(operatorClass(before).getName()).matches()) {
          return true;
        }
        edges.addAll(before.getInEdges());
      }
    }
    return false;
  }

  /** That of its factory if the operator does not exist yet. The head of an iteration has none. */
  private static Class<?> operatorClass(StreamNode node) {
    StreamOperatorFactory<?> factory = node.getOperatorFactory();
    if (factory instanceof SimpleOperatorFactory) {
      return ((SimpleOperatorFactory<?>) factory).getOperator().getClass();
    }
    return factory == null ? Object.class : factory.getClass();
  }

  private static Stream<Class<?>> functionClass(StreamNode node) {
    StreamOperatorFactory<?> factory = node.getOperatorFactory();
    if (factory instanceof UdfStreamOperatorFactory) {
      return Stream.of(((UdfStreamOperatorFactory<?>) factory).getUserFunction().getClass());
    }
    return factory instanceof AsyncWaitOperatorFactory
        ? Stream.of(asyncFunction(factory).getClass())
        : Stream.empty();
  }

  /** A query's asynchronous look-up join has a source in this function, and no getter shows it. */
  private static Object asyncFunction(StreamOperatorFactory<?> factory) {
    try {
      Field field = AsyncWaitOperatorFactory.class.getDeclaredField("asyncFunction");
      field.setAccessible(true);
      return field.get(factory);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private static boolean anyMatches(Pattern pattern, Stream<Class<?>> classes) {
    return classes
        .flatMap(OperatorChoice::withSupertypes)
        .anyMatch(type -> pattern.matcher(type.getName()).matches());
  }

  private static Stream<Class<?>> withSupertypes(Class<?> type) {
    List<Class<?>> direct = new ArrayList<>(Arrays.asList(type.getInterfaces()));
    if (type.getSuperclass() != null) {
      direct.add(type.getSuperclass());
    }
    return Stream.concat(Stream.of(type), direct.stream().flatMap(OperatorChoice::withSupertypes));
  }
}
