package dev.baton.testjob;

import dev.baton.examples.ledger.Arguments;
import dev.baton.examples.ledger.Booking;
import dev.baton.examples.ledger.LedgerJob;
import dev.baton.examples.ledger.LedgerWriter;
import java.time.Duration;
import java.util.Objects;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/**
 * The ledger job with timers, a list, and a map with a time to live whose entries come and go. What
 * is lost or comes back shows in the ledger as a wrong total.
 */
public final class StateKindsJob {
  /** A multiple of the accounts, so that each key's numbers arrive in order. */
  private static final int KEYS = 16 * Booking.ACCOUNTS;

  private StateKindsJob() {}

  public static void main(String[] args) throws Exception {
    Arguments arguments = new Arguments(args);
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    LedgerWriter writer = new LedgerWriter(arguments.get("output"), arguments.get("label"));
    DataStream<Booking> totals =
        LedgerJob.runningTotals(LedgerJob.numbers(env, 100, Long.MAX_VALUE)).uid("totals");
    // The audit relies on each account's order, which another key would not keep.
    totals.flatMap(writer).uid("ledger");
    totals
        .keyBy(booking -> (int) (booking.number % KEYS), Types.INT)
        .process(new Checks())
        .uid("checks")
        .flatMap(writer)
        .uid("faults");
    env.execute();
  }

  private static final class Checks extends KeyedProcessFunction<Integer, Booking, Booking> {
    private static final long serialVersionUID = 1;
    private static final long TIMER_MILLIS = 4000;

    @Override
    public void processElement(Booking booking, Context context, Collector<Booking> out)
        throws Exception {
      long expected = (booking.number - 1) % KEYS + 1;
      boolean right = !Objects.equals(wrong().value(), true);
      for (long number : numbers().get()) {
        right &= number == expected;
        expected += KEYS;
      }
      right &= expected == booking.number;
      numbers().add(booking.number);

      long due = context.timerService().currentProcessingTime() + TIMER_MILLIS;
      context.timerService().registerProcessingTimeTimer(due);
      pendingTimers().put(due, true);
      if (!right) {
        out.collect(new Booking(booking.number, -1));
      }
    }

    /** Timers fire in order, so each must be the first that is pending. */
    @Override
    public void onTimer(long due, OnTimerContext context, Collector<Booking> out) throws Exception {
      long first = Long.MAX_VALUE;
      for (long pending : pendingTimers().keys()) {
        first = Math.min(first, pending);
      }
      if (first != due) {
        wrong().update(true);
      }
      pendingTimers().remove(due);
    }

    private ListState<Long> numbers() {
      return getRuntimeContext().getListState(new ListStateDescriptor<>("numbers", Long.class));
    }

    private MapState<Long, Boolean> pendingTimers() {
      MapStateDescriptor<Long, Boolean> descriptor =
          new MapStateDescriptor<>("pending-timers", Long.class, Boolean.class);
      descriptor.enableTimeToLive(StateTtlConfig.newBuilder(Duration.ofDays(1)).build());
      return getRuntimeContext().getMapState(descriptor);
    }

    private ValueState<Boolean> wrong() {
      return getRuntimeContext().getState(new ValueStateDescriptor<>("wrong", Boolean.class));
    }
  }
}
