package dev.baton.examples.ledger;

import java.io.IOException;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;

/** Adds each number to its account. If this state is ever lost, every later total is wrong. */
final class RunningTotal extends RichMapFunction<Long, Booking> {
  private static final long serialVersionUID = 1;

  @Override
  public Booking map(Long number) throws IOException {
    // Not in open(), whose signature changed after Flink 1.18. Flink keeps the handle anyway.
    ValueState<Long> total =
        getRuntimeContext().getState(new ValueStateDescriptor<>("total", Types.LONG));
    Long before = total.value();
    long after = before == null ? number : before + number;
    total.update(after);
    return new Booking(number, after);
  }
}
