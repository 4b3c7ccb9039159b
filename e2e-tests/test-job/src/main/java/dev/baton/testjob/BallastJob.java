package dev.baton.testjob;

import dev.baton.examples.ledger.Arguments;
import dev.baton.examples.ledger.Booking;
import dev.baton.examples.ledger.LedgerJob;
import dev.baton.examples.ledger.LedgerWriter;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The ledger job with {@code --megabytes} of keyed state that does not compress, for benchmarks.
 */
public final class BallastJob {
  private BallastJob() {}

  public static void main(String[] args) throws Exception {
    Arguments arguments = new Arguments(args);
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    LedgerJob.runningTotals(LedgerJob.numbers(env, 100, Long.MAX_VALUE))
        .uid("totals")
        .keyBy(booking -> Booking.accountOf(booking.number), Types.INT)
        .map(new Ballast(Long.parseLong(arguments.get("megabytes"))))
        .uid("ballast")
        .flatMap(new LedgerWriter(arguments.get("output"), arguments.get("label")))
        .uid("ledger");
    env.execute();
  }

  /** Each of the first records adds a megabyte. Each later one overwrites four kilobytes. */
  private static final class Ballast extends RichMapFunction<Booking, Booking> {
    private static final long serialVersionUID = 1;
    private static final int VALUE_BYTES = 4000;
    private static final int VALUES_PER_MEGABYTE = 250;

    private final long megabytes;

    Ballast(long megabytes) {
      this.megabytes = megabytes;
    }

    @Override
    public Booking map(Booking booking) throws Exception {
      MapState<Long, byte[]> values =
          getRuntimeContext()
              .getMapState(new MapStateDescriptor<>("values", Long.class, byte[].class));
      long megabyte = booking.number % megabytes;
      for (int i = 0; i < (booking.number <= megabytes ? VALUES_PER_MEGABYTE : 1); i++) {
        byte[] value = new byte[VALUE_BYTES];
        ThreadLocalRandom.current().nextBytes(value);
        values.put(megabyte * VALUES_PER_MEGABYTE + i, value);
      }
      return booking;
    }
  }
}
