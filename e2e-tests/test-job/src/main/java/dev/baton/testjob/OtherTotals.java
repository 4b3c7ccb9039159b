package dev.baton.testjob;

import dev.baton.examples.ledger.Booking;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;

/** Takes the place of the running totals, and cannot read their state, which it takes for text. */
final class OtherTotals extends RichMapFunction<Long, Booking> {
  private static final long serialVersionUID = 1;

  @Override
  public Booking map(Long number) {
    getRuntimeContext().getState(new ValueStateDescriptor<>("total", Types.STRING));
    return new Booking(number, 0);
  }
}
