package dev.baton.submitter.open;

import static dev.baton.submitter.open.OperatorChoice.Kind.ALLOWED;
import static dev.baton.submitter.open.OperatorChoice.Kind.SOURCE_OR_SINK;
import static dev.baton.submitter.open.OperatorChoice.Kind.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.submitter.program.FlinkVersion;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.api.common.functions.Function;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractUdfStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.api.bridge.java.StreamStatementSet;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.junit.jupiter.api.Test;

class OperatorChoiceTest {
  private static final String OWN_MAIN = "dev.baton.submitter.Main";

  private final StreamExecutionEnvironment environment = new StreamExecutionEnvironment();

  /** By operator name, without the number that the planner adds. */
  private Map<String, OperatorChoice.Kind> kinds(String mainClass) {
    Collection<StreamNode> nodes = environment.getStreamGraph(false).getStreamNodes();
    OperatorChoice choice = new OperatorChoice(nodes, mainClass);
    return nodes.stream()
        .collect(
            Collectors.toMap(
                node -> node.getOperatorName().replaceAll("\\[\\d+]", ""),
                choice::kindOf,
                (first, second) -> first));
  }

  @Test
  void anOperatorClassIsAllowedOnlyIfItIsTheAuthors() {
    environment
        .fromSequence(1, 2)
        .transform("custom", Types.LONG, new Custom())
        .sinkTo(new DiscardingSink<>());

    assertThat(kinds(OWN_MAIN)).containsEntry("custom", ALLOWED);
    assertThat(kinds("com.acme.orders.Main")).containsEntry("custom", UNKNOWN);
    assertThat(kinds("Main")).containsEntry("custom", UNKNOWN);
  }

  @Test
  void aLegacyFunctionIsASourceOrASinkInAnyOperator() throws Exception {
    DataStream<Long> numbers = environment.fromSequence(1, 2);
    numbers
        .transform("sink", Types.LONG, new WithFunction(legacy("sink", "SinkFunction")))
        .transform("source", Types.LONG, new WithFunction(legacy("source", "SourceFunction")))
        .map(number -> number, Types.LONG)
        .name("map")
        .sinkTo(new DiscardingSink<>());

    assertThat(kinds(OWN_MAIN))
        .containsEntry("sink", SOURCE_OR_SINK)
        .containsEntry("source", SOURCE_OR_SINK)
        .containsEntry("map", ALLOWED);
  }

  @Test
  void aFunctionThatIsNamedAsAWriterIsASinkThoughItsOutputIsRead() {
    environment
        .fromSequence(1, 2)
        .map(new LedgerWriter())
        .name("writer")
        .sinkTo(new DiscardingSink<>());

    assertThat(kinds(OWN_MAIN)).containsEntry("writer", SOURCE_OR_SINK);
  }

  @Test
  void noPartOfASinkThatCommitsIsAllowed() {
    environment.fromSequence(1, 2).sinkTo(committingSink());

    assertThat(kinds(OWN_MAIN).keySet())
        .anyMatch(name -> name.contains("Writer"))
        .anyMatch(name -> name.contains("compact"))
        .anyMatch(name -> name.contains("Committer"));
    assertThat(kinds(OWN_MAIN).values()).containsOnly(SOURCE_OR_SINK);
  }

  @Test
  void aQuerysStatefulOperatorsAreAllowed() {
    StreamTableEnvironment tables = StreamTableEnvironment.create(environment);
    tables.executeSql(
        "CREATE TABLE orders (k INT, a INT, pt AS PROCTIME()) WITH ('connector' = 'datagen')");
    tables.executeSql("CREATE TABLE nowhere (k INT, n BIGINT) WITH ('connector' = 'blackhole')");
    StreamStatementSet inserts = tables.createStatementSet();
    inserts.addInsertSql(
        "INSERT INTO nowhere SELECT l.k, COUNT(*) FROM orders l JOIN orders r ON l.k = r.a GROUP BY l.k");
    inserts.attachAsDataStream();

    assertThat(kinds(OWN_MAIN))
        .containsEntry("Join", ALLOWED)
        .containsEntry("GroupAggregate", ALLOWED)
        .containsEntry("Source: orders", SOURCE_OR_SINK);
  }

  /** It has a map before its committer. No class can implement Sink for both Flink 1 and 2. */
  @SuppressWarnings("unchecked")
  private static Sink<Long> committingSink() {
    return (Sink<Long>)
        Proxy.newProxyInstance(
            Sink.class.getClassLoader(),
            new Class<?>[] {Sink.class, SupportsCommitter.class, SupportsPreCommitTopology.class},
            (InvocationHandler & Serializable)
                (proxy, method, arguments) ->
                    switch (method.getName()) {
                      case "addPreCommitTopology" -> compact((DataStream<Object>) arguments[0]);
                      case "hashCode" -> System.identityHashCode(proxy);
                      case "equals" -> proxy == arguments[0];
                      default -> null;
                    });
  }

  private static DataStream<Object> compact(DataStream<Object> written) {
    return written.map(each -> each, written.getType()).name("compact");
  }

  /** Flink 2 has moved these interfaces. */
  private static Function legacy(String kind, String name) throws ClassNotFoundException {
    Class<?> type =
        Class.forName(
            "org.apache.flink.streaming.api.functions."
                + kind
                + (FlinkVersion.isAfter("1.20") ? ".legacy." : ".")
                + name);
    return (Function)
        Proxy.newProxyInstance(
            type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> null);
  }

  private static final class LedgerWriter implements MapFunction<Long, Long> {
    private static final long serialVersionUID = 1L;

    @Override
    public Long map(Long number) {
      return number;
    }
  }

  private static final class Custom extends AbstractStreamOperator<Long>
      implements OneInputStreamOperator<Long, Long> {
    private static final long serialVersionUID = 1L;

    @Override
    public void processElement(StreamRecord<Long> record) {
      output.collect(record);
    }
  }

  private static final class WithFunction extends AbstractUdfStreamOperator<Long, Function>
      implements OneInputStreamOperator<Long, Long> {
    private static final long serialVersionUID = 1L;

    WithFunction(Function function) {
      super(function);
    }

    @Override
    public void processElement(StreamRecord<Long> record) {
      output.collect(record);
    }
  }
}
