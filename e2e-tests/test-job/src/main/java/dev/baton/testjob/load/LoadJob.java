package dev.baton.testjob.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.examples.ledger.Arguments;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * A job for autoscalers. Each record makes a keyed subtask wait for 10 ms, so its capacity does not
 * depend on the machine.
 *
 * <p>Arguments: {@code --arrivals FILE --output DIRECTORY [--hot-percent N] [--cap
 * RECORDS_PER_SECOND]}.
 */
public final class LoadJob {
  /** Small records would hide the backlog in Flink's buffers. */
  private static final int PADDING = 1000;

  private LoadJob() {}

  public static void main(String[] args) throws Exception {
    Arguments arguments = new Arguments(args);
    int hotPercent = Integer.parseInt(arguments.find("hot-percent").orElse("0"));
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.setMaxParallelism(120);
    env.fromSource(
            new ArrivalSource(arguments.get("arrivals")),
            WatermarkStrategy.noWatermarks(),
            "arrivals",
            Types.LONG)
        .uid("arrivals")
        .map(
            number -> Tuple2.of(number, new byte[PADDING]),
            Types.<Tuple2<Long, byte[]>>TUPLE(Types.LONG, Types.PRIMITIVE_ARRAY(Types.BYTE)))
        .name("pad")
        .keyBy(record -> record.f0 * 37 % 100 < hotPercent ? 0L : record.f0, Types.LONG)
        .flatMap(
            new Worker(
                arguments.get("output"),
                Double.parseDouble(arguments.find("cap").orElse("Infinity"))))
        .name("work")
        .uid("work");
    env.execute();
  }

  /** Writes a line for each record: the time, its number, and the worker's parallelism. */
  private static final class Worker extends RichFlatMapFunction<Tuple2<Long, byte[]>, Long> {
    private static final long serialVersionUID = 1;
    private final String directory;
    private final double cap;
    private transient @Nullable OutputStream out;

    Worker(String directory, double cap) {
      this.directory = directory;
      this.cap = cap;
    }

    @Override
    public void flatMap(Tuple2<Long, byte[]> record, Collector<Long> unused) throws Exception {
      if (out == null) {
        out =
            Files.newOutputStream(
                Files.createDirectories(Path.of(directory)).resolve(UUID.randomUUID() + ".txt"));
      }
      int parallelism = getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks();
      // Subtasks that share a throttled sink each wait the longer, the more they are.
      Thread.sleep(Math.max(10, Math.round(1000 * parallelism / cap)));
      out.write(
          (System.currentTimeMillis() + " " + record.f0 + " " + parallelism + "\n")
              .getBytes(UTF_8));
    }

    @Override
    public void close() throws IOException {
      if (out != null) {
        out.close();
      }
    }
  }
}
