package dev.baton.testjob;

import dev.baton.examples.ledger.Booking;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.FutureTask;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.SnapshotResult;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Passes records on, unless a {@link Fault} says otherwise. It is an operator because a function
 * cannot tell a savepoint from a checkpoint.
 */
final class Saboteur extends AbstractStreamOperator<Booking>
    implements OneInputStreamOperator<Booking, Booking> {
  private static final long serialVersionUID = 1;

  private final Switchboard switchboard;
  private final long crashAfterCheckpoints;
  private final Mistake mistake;
  private final String stateClass;
  private long checkpoints;

  Saboteur(
      Switchboard switchboard, long crashAfterCheckpoints, Mistake mistake, String stateClass) {
    this.mistake = mistake;
    this.stateClass = stateClass;
    this.switchboard = switchboard;
    this.crashAfterCheckpoints = crashAfterCheckpoints;
  }

  @Override
  public void open() throws Exception {
    super.open();
    if (mistake == Mistake.OPEN) {
      throw new IllegalStateException("the test job throws in open()");
    }
    if (mistake == Mistake.PATH) {
      Files.readAllBytes(Paths.get("/mistyped/rates.csv"));
    }
    if (mistake == Mistake.PORT) {
      new Socket(InetAddress.getLoopbackAddress(), 1).close();
    }
    if (!stateClass.isEmpty()) {
      getOperatorStateBackend()
          .getListState(
              new ListStateDescriptor<>(
                  "extra", Class.forName(stateClass, true, getUserCodeClassloader())));
    }
    switchboard.note("library-in-task", BundledLibrary.origin());
  }

  @Override
  public void processElement(StreamRecord<Booking> record) throws InterruptedException {
    if (mistake == Mistake.RECORDS) {
      throw new IllegalStateException("the test job throws on every record");
    }
    crashIfAsked();
    switchboard.holdWhile(Fault.BACKPRESSURE);
    output.collect(record);
  }

  @Override
  public OperatorSnapshotFutures snapshotState(
      long id, long timestamp, CheckpointOptions options, CheckpointStreamFactory streams)
      throws Exception {
    crashIfAsked();
    boolean savepoint = options.getCheckpointType().isSavepoint();
    OperatorSnapshotFutures futures = super.snapshotState(id, timestamp, options, streams);
    // The asynchronous part of the snapshot: waiting here does not hold records up.
    futures.setOperatorStateRawFuture(
        new FutureTask<>(
            () -> {
              switchboard.holdWhile(Fault.HOLD_SNAPSHOTS);
              if (savepoint) {
                switchboard.holdWhile(Fault.HOLD_SAVEPOINTS);
                if (switchboard.strikes(Fault.FAIL_SAVEPOINTS)) {
                  throw new IOException("the test job fails its savepoints on request");
                }
              }
              return SnapshotResult.empty();
            }));
    return futures;
  }

  @Override
  public void notifyCheckpointComplete(long id) throws Exception {
    super.notifyCheckpointComplete(id);
    if (++checkpoints == crashAfterCheckpoints) {
      switchboard.switchOn(Fault.CRASH);
    }
  }

  private void crashIfAsked() {
    if (switchboard.strikes(Fault.CRASH)) {
      throw new IllegalStateException(
          switchboard.readNote("crash-message").orElse("the test job crashes on request"));
    }
  }
}
