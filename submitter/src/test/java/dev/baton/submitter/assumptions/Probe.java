package dev.baton.submitter.assumptions;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/** A job whose one task runs in this JVM, where a test can watch it and make it misbehave. */
final class Probe {
  private static final Map<String, Probe> ALL = new ConcurrentHashMap<>();

  final AtomicLong records = new AtomicLong();
  final AtomicInteger starts = new AtomicInteger();
  volatile boolean open;
  volatile boolean failsOnRecords;
  volatile boolean failsToSnapshot;
  volatile boolean failsToCommit;
  volatile boolean hurries;
  JobID job;

  /** Submits the job to the cluster on that port, and waits for its first record. */
  static Probe start(int restPort, long records, Map<String, String> options) throws Exception {
    Probe probe = new Probe();
    String key = UUID.randomUUID().toString();
    ALL.put(key, probe);
    Configuration configuration = Configuration.fromMap(options);
    configuration.setString("execution.target", "remote");
    configuration.setString("rest.address", "127.0.0.1");
    configuration.setString("rest.port", String.valueOf(restPort));
    configuration.setString("rest.retry.delay", "200 ms");
    configuration.setString("rest.retry.max-attempts", "300");
    StreamExecutionEnvironment environment = new StreamExecutionEnvironment(configuration);
    environment.setParallelism(1);
    environment
        .fromSource(
            new DataGeneratorSource<>(
                index -> index, records, RateLimiterStrategy.noOp(), Types.LONG),
            WatermarkStrategy.noWatermarks(),
            "Numbers")
        .map(new Task(key), Types.LONG)
        .sinkTo(new DiscardingSink<>());
    probe.job = environment.executeAsync().getJobID();
    await().until(() -> probe.records.get() > 0);
    return probe;
  }

  private static final class Task extends RichMapFunction<Long, Long>
      implements CheckpointedFunction, CheckpointListener {
    private static final long serialVersionUID = 1L;

    private final String key;

    Task(String key) {
      this.key = key;
    }

    @Override
    public void open(OpenContext context) {
      ALL.get(key).open = true;
      ALL.get(key).starts.incrementAndGet();
    }

    @Override
    public Long map(Long number) throws IOException, InterruptedException {
      Thread.sleep(ALL.get(key).hurries ? 0 : 10);
      failIf(ALL.get(key).failsOnRecords);
      ALL.get(key).records.incrementAndGet();
      return number;
    }

    @Override
    public void initializeState(FunctionInitializationContext context) {}

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws IOException {
      failIf(ALL.get(key).failsToSnapshot);
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) throws IOException {
      failIf(ALL.get(key).failsToCommit);
    }

    @Override
    public void close() {
      ALL.get(key).open = false;
    }

    private static void failIf(boolean told) throws IOException {
      if (told) {
        throw new IOException("told to fail");
      }
    }
  }
}
