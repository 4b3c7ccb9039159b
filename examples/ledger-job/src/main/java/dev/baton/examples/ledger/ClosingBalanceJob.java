package dev.baton.examples.ledger;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Adds up the numbers from 1 to 100,000, waits for the job, and then writes the sum from main().
 * Batch programs and Apache Beam's runner wait for their job in this way.
 *
 * <p>Arguments: {@code --output FILE}.
 */
public final class ClosingBalanceJob {

  private ClosingBalanceJob() {}

  public static void main(String[] args) throws Exception {
    Path output = Path.of(new Arguments(args).get("output"));
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.fromSequence(1, 100_000).keyBy(Booking::accountOf, Types.INT).map(new Add());

    JobExecutionResult result = env.execute();

    Files.createDirectories(output.getParent());
    Files.writeString(
        output,
        result.<Long>getAccumulatorResult("balance") + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
  }

  private static final class Add extends RichMapFunction<Long, Long> {
    private static final long serialVersionUID = 1;

    @Override
    public Long map(Long number) {
      getRuntimeContext().getLongCounter("balance").add(number);
      return number;
    }
  }
}
