package dev.baton.soak.job;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.SnapshotResult;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Lets no checkpoint complete, passes records on for a moment, and then fails. So the sink leaves
 * open transactions with records in them, which no reader may ever see.
 */
final class Doom extends AbstractStreamOperator<String>
    implements OneInputStreamOperator<String, String> {
  private static final long serialVersionUID = 1;
  private static final long LIFE_NANOS = Duration.ofMillis(1500).toNanos();

  private @Nullable Long firstRecordAt;

  @Override
  public void processElement(StreamRecord<String> record) {
    if (firstRecordAt == null) {
      firstRecordAt = System.nanoTime();
    } else if (System.nanoTime() - firstRecordAt > LIFE_NANOS) {
      throw new IllegalStateException("this version is doomed");
    }
    output.collect(record);
  }

  @Override
  public OperatorSnapshotFutures snapshotState(
      long id, long timestamp, CheckpointOptions options, CheckpointStreamFactory streams)
      throws Exception {
    OperatorSnapshotFutures futures = super.snapshotState(id, timestamp, options, streams);
    // The asynchronous part of the snapshot, which Flink interrupts when the task ends.
    futures.setOperatorStateRawFuture(
        new FutureTask<>(
            () -> {
              new CountDownLatch(1).await();
              return SnapshotResult.empty();
            }));
    return futures;
  }
}
