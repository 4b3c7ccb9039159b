package dev.baton.soak.job;

import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.CheckpointListener;

/** Throws in open(), on every record, or on every record after some checkpoints. */
final class Failure extends RichMapFunction<String, String> implements CheckpointListener {
  private static final long serialVersionUID = 1;

  /** Static, so that it outlasts the restarts of a task. */
  private static final AtomicInteger CHECKPOINTS = new AtomicInteger();

  private final String mistake;

  Failure(String mistake) {
    this.mistake = mistake;
  }

  @Override
  public void open(OpenContext context) {
    if (mistake.equals("open")) {
      throw new IllegalStateException("this version throws in open()");
    }
  }

  @Override
  public String map(String line) {
    if (mistake.equals("records") || CHECKPOINTS.get() >= 8) {
      throw new IllegalStateException("this version throws on records");
    }
    return line;
  }

  @Override
  public void notifyCheckpointComplete(long id) {
    CHECKPOINTS.incrementAndGet();
  }
}
