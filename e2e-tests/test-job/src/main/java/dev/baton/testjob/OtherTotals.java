package dev.baton.testjob;

import dev.baton.examples.ledger.Booking;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;

/** Takes the place of the running totals, and cannot read their state, which it takes for text. */
final class OtherTotals extends RichMapFunction<Long, Booking> implements CheckpointedFunction {
  private static final long serialVersionUID = 1;

  /** Most functions do this in open(), whose signature changed after Flink 1.18. */
  @Override
  public void initializeState(FunctionInitializationContext context) {
    context.getKeyedStateStore().getState(new ValueStateDescriptor<>("total", Types.STRING));
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) {}

  @Override
  public Booking map(Long number) {
    return new Booking(number, 0);
  }
}
