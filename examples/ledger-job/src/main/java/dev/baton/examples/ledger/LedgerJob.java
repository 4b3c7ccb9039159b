package dev.baton.examples.ledger;

import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Counts 1, 2, 3, ..., books each number to an account, and writes it out with that account's
 * running total. What a correct run writes is known in advance, so its output can be audited.
 *
 * <p>Arguments: {@code --output DIRECTORY [--label TEXT] [--rate RECORDS_PER_SECOND]}.
 */
public final class LedgerJob {
  private LedgerJob() {}

  public static void main(String[] args) throws Exception {
    Arguments arguments = new Arguments(args);
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();

    DataStream<Long> numbers =
        numbers(env, Double.parseDouble(arguments.find("rate").orElse("100")), Long.MAX_VALUE);
    // A uid is the name under which an operator finds its state again after an upgrade.
    runningTotals(numbers)
        .uid("totals")
        .flatMap(new LedgerWriter(arguments.get("output"), arguments.find("label").orElse("v1")))
        .uid("ledger");

    env.execute();
  }

  /** The numbers from 1 to {@code count}. The position is part of every checkpoint. */
  public static DataStream<Long> numbers(
      StreamExecutionEnvironment env, double perSecond, long count) {
    // At this low rate a record would otherwise wait up to 100 ms for its network buffer to fill.
    env.setBufferTimeout(10);
    DataGeneratorSource<Long> source =
        new DataGeneratorSource<>(
            index -> index + 1, count, RateLimiterStrategy.perSecond(perSecond), Types.LONG);
    return env.fromSource(source, WatermarkStrategy.noWatermarks(), "numbers")
        .uid("numbers")
        .setParallelism(1);
  }

  /** Pairs each number with the total of its account, which is keyed state. */
  public static SingleOutputStreamOperator<Booking> runningTotals(DataStream<Long> numbers) {
    return numbers.keyBy(Booking::accountOf, Types.INT).map(new RunningTotal()).name("totals");
  }
}
