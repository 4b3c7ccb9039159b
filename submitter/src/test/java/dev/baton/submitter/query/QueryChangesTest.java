package dev.baton.submitter.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.submitter.attempt.Json;
import dev.baton.submitter.graph.OperatorNodes;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.bridge.java.StreamStatementSet;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pairs of queries, as the real planner describes them. */
class QueryChangesTest {
  private static final String WINDOWED =
      "TABLE(TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '1' MINUTE))";
  private static final String STATEFUL =
      "TableSourceScan|(?!Local).*Aggregate|Join|Rank|Deduplicate";

  /** Several queries, which are separated by semicolons, make one job. */
  private static Query plan(String queries) {
    StreamExecutionEnvironment environment = new StreamExecutionEnvironment();
    StreamTableEnvironment tables = StreamTableEnvironment.create(environment);
    for (String table : List.of("orders", "refunds")) {
      tables.executeSql(
          "CREATE TABLE "
              + table
              + " (k INT, a INT, b INT, s STRING, ts TIMESTAMP(3), pt AS PROCTIME(), WATERMARK FOR ts AS ts) WITH ('connector' = 'datagen')");
    }
    StreamStatementSet inserts = tables.createStatementSet();
    for (String query : queries.replace("WINDOWED", WINDOWED).split(";", -1)) {
      inserts.add(
          tables.sqlQuery(query).insertInto(TableDescriptor.forConnector("blackhole").build()));
    }
    inserts.attachAsDataStream();
    StreamGraph graph = environment.getStreamGraph();
    return Query.parse(
        Query.of(graph, OperatorNodes.of(graph), text -> text.replace("hunter2", "******"))
            .toJson());
  }

  private static List<String> changes(String before, String after) {
    Query old = plan(before);
    Set<String> stateful = new HashSet<>(old.operators.keySet());
    stateful.removeIf(id -> !old.operators.get(id).kind.matches(STATEFUL));
    assertThat(stateful).hasSizeGreaterThan(1);
    QueryChanges changes = new QueryChanges(old, plan(after), stateful);
    return changes.affected().stream().map(changes::describe).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT k, SUM(a) FROM orders GROUP BY k | SELECT k, SUM(a), MAX(a) FROM orders GROUP BY k | the aggregate MAX(a) is added
          SELECT k, SUM(a), MAX(a) FROM orders GROUP BY k | SELECT k, SUM(a) FROM orders GROUP BY k | the aggregate MAX(a) is removed
          SELECT k, SUM(a * 2), SUM(b * 2) FROM orders GROUP BY k | SELECT k, SUM(b * 2), SUM(a * 2) FROM orders GROUP BY k | reordered to SUM((b * 2)), SUM((a * 2))
          SELECT k, COUNT(*) FROM orders GROUP BY k | SELECT a, COUNT(*) FROM orders GROUP BY a | its key changes from k to a
          SELECT MOD(k, 2), COUNT(*) FROM orders GROUP BY MOD(k, 2) | SELECT MOD(k, 3), COUNT(*) FROM orders GROUP BY MOD(k, 3) | from MOD(k, 2) to MOD(k, 3)
          SELECT k, COUNT(*) FILTER (WHERE s = 'a, (b') FROM orders GROUP BY k | SELECT k, COUNT(*) FILTER (WHERE s = 'c') FROM orders GROUP BY k | 'c'
          SELECT SUM(a), SUM(b) FROM WINDOWED GROUP BY window_start, window_end | SELECT SUM(b), SUM(a) FROM WINDOWED GROUP BY window_start, window_end | reordered to SUM(b), SUM(a)
          SELECT SUM(a) FROM WINDOWED GROUP BY window_start, window_end | SELECT SUM(a) FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '5' MINUTE)) GROUP BY window_start, window_end | size=[5 min]
          SELECT SUM(a) FROM orders GROUP BY TUMBLE(ts, INTERVAL '1' MINUTE) | SELECT SUM(a) FROM orders GROUP BY TUMBLE(ts, INTERVAL '2' MINUTE) | its window changes
          SELECT o.a FROM orders o JOIN refunds r ON o.k = r.k | SELECT o.b FROM orders o JOIN refunds r ON o.k = r.k | the columns that it stores change from (k, a, k) to (k, b, k)
          SELECT SUM(o.a), SUM(r.a) FROM orders o JOIN refunds r ON o.k = r.k | SELECT SUM(r.a), SUM(o.a) FROM orders o JOIN refunds r ON o.k = r.k | reordered to SUM(right.a), SUM(left.a)
          SELECT MAX(v) FROM (SELECT k, SUM(a) AS v FROM orders GROUP BY k) g JOIN refunds r ON g.k = r.k | SELECT MAX(v) FROM (SELECT k, SUM(b) AS v FROM orders GROUP BY k) g JOIN refunds r ON g.k = r.k | holds the results of a changed operator
          SELECT SUM(a) FROM orders WHERE b > 1 GROUP BY k; SELECT SUM(a) FROM orders WHERE b > 2 GROUP BY k | SELECT a FROM refunds WHERE b > 1; SELECT SUM(a) FROM orders WHERE b > 1 GROUP BY k; SELECT SUM(a) FROM orders WHERE b > 2 GROUP BY k | more than once
          SELECT k, COUNT(*) FROM orders GROUP BY k | SELECT k, COUNT(*) FROM refunds GROUP BY k | its table changes from orders to refunds
          SELECT k, SUM(a) FROM orders GROUP BY k; SELECT k, SUM(a) FROM refunds GROUP BY k | SELECT k, SUM(a) FROM refunds GROUP BY k; SELECT k, SUM(a) FROM orders GROUP BY k | GroupAggregate (SUM(a); key k) is unchanged, but has moved
          """)
  void aChangeIsNamedInTheQuerysTerms(String before, String after, String message) {
    assertThat(changes(before, after)).anySatisfy(change -> assertThat(change).contains(message));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT k, SUM(a) AS x FROM orders GROUP BY k | SELECT k AS id, SUM(a) AS y FROM orders GROUP BY k
          SELECT k, SUM(a) FROM orders WHERE b > 1 GROUP BY k | SELECT k, SUM(a) FROM orders WHERE b > 2 GROUP BY k
          SELECT 'v1', SUM(a) * 2 FROM orders GROUP BY k | SELECT 'v2', SUM(a) * 3 FROM orders GROUP BY k
          SELECT window_start, SUM(a) FROM WINDOWED GROUP BY window_start, window_end | SELECT window_end, SUM(a) FROM WINDOWED GROUP BY window_start, window_end
          SELECT TUMBLE_START(ts, INTERVAL '1' MINUTE), SUM(a) FROM orders GROUP BY TUMBLE(ts, INTERVAL '1' MINUTE) | SELECT TUMBLE_END(ts, INTERVAL '1' MINUTE), SUM(a) FROM orders GROUP BY TUMBLE(ts, INTERVAL '1' MINUTE)
          """)
  void whatLeavesTheStatesMeaningAloneIsNoChange(String before, String after) {
    assertThat(changes(before, after)).isEmpty();
  }

  @Test
  void aValueThatOnlyOneOfTheTwoHasMaskedIsNoChange() throws IOException {
    Query plain = plan("SELECT k, COUNT(*) FROM orders GROUP BY k");
    Query masked =
        Query.parse(
            Json.parse(
                plain
                    .toJson()
                    .toString()
                    .replace("orders", "******")
                    .getBytes(StandardCharsets.UTF_8)));

    assertThat(new QueryChanges(plain, masked, plain.operators.keySet()).affected()).isEmpty();
    assertThat(new QueryChanges(masked, plain, plain.operators.keySet()).affected()).isEmpty();
  }

  @Test
  void noSecretIsRecorded() {
    assertThat(
            plan("SELECT k, MAX(CONCAT(s, 'hunter2')) FROM orders GROUP BY k").toJson().toString())
        .contains("******")
        .doesNotContain("hunter2");
  }
}
