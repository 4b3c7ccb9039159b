package dev.baton.soak.job;

import java.io.IOException;
import java.util.Objects;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;

/** Appends the account's total so far, from keyed state, and the version's label. */
final class RunningTotal extends RichMapFunction<String, String> {
  private static final long serialVersionUID = 1;

  private final String label;

  private final boolean declaresText;

  /** With {@code declaresText} it cannot read the state of any other version. */
  RunningTotal(String label, boolean declaresText) {
    this.label = label;
    this.declaresText = declaresText;
  }

  @Override
  public String map(String booking) throws IOException {
    if (declaresText) {
      getRuntimeContext().getState(new ValueStateDescriptor<>("total", Types.STRING));
    }
    ValueState<Long> state =
        getRuntimeContext().getState(new ValueStateDescriptor<>("total", Types.LONG));
    long number = Long.parseLong(booking.substring(booking.indexOf(' ') + 1));
    long total = Objects.requireNonNullElse(state.value(), 0L) + number;
    state.update(total);
    return booking + " " + total + " " + label;
  }
}
