package dev.baton.testjob;

import dev.baton.examples.ledger.Booking;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;

/** Takes the place of the running totals, and gives their state another name. */
final class RenamedTotals extends RichMapFunction<Long, Booking> {
  private static final long serialVersionUID = 1;

  @Override
  public Booking map(Long number) {
    getRuntimeContext().getState(new ValueStateDescriptor<>("sum", Types.LONG));
    return new Booking(number, 0);
  }
}
