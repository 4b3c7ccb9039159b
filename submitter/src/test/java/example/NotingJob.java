package example;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapStateDescriptor;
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
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Has keyed, list and broadcast state, an operator of its own, and a sink made of operators. Each
 * part notes in the file out= what is called of it. The argument change= makes a bad version: see
 * {@link Settings#is}.
 */
public final class NotingJob {
  /** A TaskManager does not see what main() puts here. */
  private static boolean mainHasRun;

  private NotingJob() {}

  public static void main(String[] args) throws Exception {
    mainHasRun = true;
    Map<String, String> arguments = new HashMap<>();
    for (String arg : args) {
      arguments.put(arg.substring(0, arg.indexOf('=')), arg.substring(arg.indexOf('=') + 1));
    }
    Settings settings = new Settings(arguments.get("out"), arguments.getOrDefault("change", ""));
    StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment();
    DataStream<Long> numbers =
        environment
            .fromSource(
                new DataGeneratorSource<>(
                    index -> index, Long.MAX_VALUE, RateLimiterStrategy.perSecond(100), Types.LONG),
                WatermarkStrategy.noWatermarks(),
                "Numbers")
            .uid("numbers");
    numbers
        .keyBy(number -> number % 4, Types.LONG)
        .map(new Totals(settings), Types.LONG)
        .name("Totals")
        .uid("totals")
        .transform("Own", Types.LONG, new Own(settings))
        .uid("own")
        .transform("Commit", Types.LONG, new FilesCommitter(settings))
        .uid("commit")
        .map(new Last(settings), Types.LONG)
        .name("Last")
        .uid("last");
    environment.execute();
  }

  private record Settings(String out, String change) implements Serializable {
    /** One of keyed, list, broadcast, throw, hang, static and late. */
    boolean is(String name) {
      return change.equals(name);
    }

    TypeInformation<?> type(String state) {
      return is(state) ? Types.STRING : Types.LONG;
    }

    void note(String line) throws IOException {
      Files.writeString(
          Path.of(out), line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
  }

  private static final class Totals implements MapFunction<Long, Long>, CheckpointedFunction {
    private static final long serialVersionUID = 1L;

    private final Settings settings;

    Totals(Settings settings) {
      this.settings = settings;
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
      if (!settings.is("late")) {
        context
            .getKeyedStateStore()
            .getState(new ValueStateDescriptor<>("total", settings.type("keyed")));
      }
      context
          .getOperatorStateStore()
          .getBroadcastState(
              new MapStateDescriptor<>("rules", Types.LONG, settings.type("broadcast")));
      if (settings.is("list")) {
        context
            .getOperatorStateStore()
            .getListState(new ListStateDescriptor<>("seen", Types.STRING));
        return;
      }
      ListState<Long> seen =
          context
              .getOperatorStateStore()
              .getListState(new ListStateDescriptor<>("seen", Types.LONG));
      seen.add(context.isRestored() ? seen.get().iterator().next() : 0L);
    }

    @Override
    public Long map(Long number) {
      return number;
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) {}
  }

  private abstract static class Forwarding extends AbstractStreamOperator<Long>
      implements OneInputStreamOperator<Long, Long> {
    private static final long serialVersionUID = 1L;

    final Settings settings;

    Forwarding(Settings settings) {
      this.settings = settings;
    }

    @Override
    public void processElement(StreamRecord<Long> record) {
      output.collect(record);
    }
  }

  private static final class Own extends Forwarding {
    private static final long serialVersionUID = 1L;

    Own(Settings settings) {
      super(settings);
    }

    @Override
    public void open() throws Exception {
      if (settings.is("throw") || (settings.is("static") && !mainHasRun)) {
        throw new IllegalStateException("no rates");
      }
      if (settings.is("hang")) {
        new CountDownLatch(1).await();
      }
      settings.note("own opens");
    }

    @Override
    public void finish() throws IOException {
      settings.note("own finishes");
    }

    @Override
    public void close() throws Exception {
      super.close();
      settings.note("own closes");
    }
  }

  private static final class FilesCommitter extends Forwarding {
    private static final long serialVersionUID = 1L;

    FilesCommitter(Settings settings) {
      super(settings);
    }

    @Override
    public void open() throws IOException {
      settings.note("committer opens");
    }
  }

  private static final class Last implements MapFunction<Long, Long>, CheckpointedFunction {
    private static final long serialVersionUID = 1L;

    private final Settings settings;

    Last(Settings settings) {
      this.settings = settings;
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws IOException {
      settings.note("last opens");
    }

    @Override
    public Long map(Long number) {
      return number;
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) {}
  }
}
