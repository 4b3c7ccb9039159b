package dev.baton.testjob;

import dev.baton.examples.ledger.Arguments;
import dev.baton.examples.ledger.Booking;
import dev.baton.examples.ledger.LedgerJob;
import dev.baton.examples.ledger.LedgerWriter;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/**
 * The ledger job with its running totals in SQL. It needs {@code --output} and {@code --label}.
 * With {@code --aggregates 2} the query has a second aggregate, and the same result.
 */
public final class QueryJob {
  private QueryJob() {}

  public static void main(String[] args) throws Exception {
    Arguments arguments = new Arguments(args);
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    StreamTableEnvironment tables = StreamTableEnvironment.create(env);
    tables.createTemporaryView(
        "numbers",
        LedgerJob.numbers(env, 50, Long.MAX_VALUE),
        Schema.newBuilder().columnByExpression("arrival", "PROCTIME()").build());
    String number =
        arguments.find("aggregates").orElse("1").equals("2") ? "MAX(f0) OVER account" : "f0";
    String query =
        "SELECT "
            + number
            + " AS `number`, SUM(f0) OVER account AS total FROM numbers"
            + " WINDOW account AS (PARTITION BY MOD(f0, "
            + Booking.ACCOUNTS
            + ") ORDER BY arrival)";
    tables
        .toDataStream(tables.sqlQuery(query))
        .map(row -> new Booking(row.<Long>getFieldAs(0), row.<Long>getFieldAs(1)))
        .flatMap(new LedgerWriter(arguments.get("output"), arguments.get("label")))
        .uid("ledger");
    env.executeAsync();
  }
}
