package example;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/**
 * Keeps state of the classes that its arguments name: key=long|string|none, and optionally
 * name=STATE, keyed=CLASS and listed=CLASS. It writes a line to the file out= for each record.
 */
public final class StoringJob {
  private StoringJob() {}

  public static void main(String[] args) throws Exception {
    Map<String, String> settings = new HashMap<>();
    for (String arg : args) {
      settings.put(arg.substring(0, arg.indexOf('=')), arg.substring(arg.indexOf('=') + 1));
    }
    StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment();
    DataStream<Long> numbers =
        environment
            .fromSource(
                new DataGeneratorSource<>(
                    index -> index, Long.MAX_VALUE, RateLimiterStrategy.perSecond(100), Types.LONG),
                WatermarkStrategy.noWatermarks(),
                "Numbers")
            .uid("numbers");
    if (settings.get("key").equals("long")) {
      numbers = numbers.keyBy(number -> number % 4, Types.LONG);
    } else if (settings.get("key").equals("string")) {
      numbers = numbers.keyBy(number -> "k" + number % 4, Types.STRING);
    }
    numbers
        .map(new Store(settings), Types.LONG)
        .name("Store")
        .uid("store")
        .sinkTo(new DiscardingSink<>())
        .uid("sink");
    environment.execute();
  }

  private static final class Store extends RichMapFunction<Long, Long>
      implements CheckpointedFunction {
    private static final long serialVersionUID = 1L;

    private final HashMap<String, String> settings;

    Store(Map<String, String> settings) {
      this.settings = new HashMap<>(settings);
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
      context
          .getKeyedStateStore()
          .getState(new ValueStateDescriptor<>(settings.getOrDefault("name", "count"), Types.LONG));
      if (settings.containsKey("keyed")) {
        context.getKeyedStateStore().getState(new ValueStateDescriptor<>("basket", type("keyed")));
      }
      if (settings.containsKey("listed")) {
        context
            .getOperatorStateStore()
            .getListState(new ListStateDescriptor<>("pending", type("listed")));
      }
    }

    private TypeInformation<?> type(String setting) throws ClassNotFoundException {
      return TypeInformation.of(
          Class.forName(settings.get(setting), true, getRuntimeContext().getUserCodeClassLoader()));
    }

    @Override
    public Long map(Long number) throws IOException {
      Files.writeString(
          Path.of(settings.get("out")),
          number + "\n",
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
      return number;
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) {}
  }
}
