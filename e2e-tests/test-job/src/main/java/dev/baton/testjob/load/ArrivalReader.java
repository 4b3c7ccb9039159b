package dev.baton.testjob.load;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;

/** Emits the oldest number of its splits, as soon as that has arrived. */
final class ArrivalReader implements SourceReader<Long, ArrivalSource.Split> {
  private final Path file;
  private final Queue<Long> next = new PriorityBlockingQueue<>();
  private volatile Arrivals arrivals;
  private long readAt;

  ArrivalReader(Path file) throws IOException {
    this.file = file;
    arrivals = Arrivals.read(file);
  }

  /** Flink calls this from another thread, also while the reader is held up by back pressure. */
  long backlog() {
    long arrived = arrivals.countAt(System.currentTimeMillis());
    return next.stream()
        .mapToLong(
            number ->
                Math.max(0, arrived - number + ArrivalSource.SPLITS - 1) / ArrivalSource.SPLITS)
        .sum();
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Long> output) throws IOException {
    long now = System.currentTimeMillis();
    if (now > readAt + 500) {
      arrivals = Arrivals.read(file);
      readAt = now;
    }
    Long number = next.peek();
    if (number == null || number >= arrivals.countAt(now)) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    next.add(next.remove() + ArrivalSource.SPLITS);
    output.collect(number);
    return InputStatus.MORE_AVAILABLE;
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return new CompletableFuture<Void>().completeOnTimeout(null, 25, TimeUnit.MILLISECONDS);
  }

  @Override
  public List<ArrivalSource.Split> snapshotState(long checkpointId) {
    return next.stream().map(ArrivalSource.Split::new).collect(Collectors.toList());
  }

  @Override
  public void addSplits(List<ArrivalSource.Split> splits) {
    splits.forEach(split -> next.add(split.next));
  }

  @Override
  public void start() {}

  @Override
  public void notifyNoMoreSplits() {}

  @Override
  public void close() {}
}
