package dev.baton.testjob.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the numbers of {@link Arrivals} from splits, as from a topic's partitions, and reports its
 * backlog as Kafka's source does.
 */
final class ArrivalSource implements Source<Long, ArrivalSource.Split, Boolean> {
  static final int SPLITS = 24;
  private static final long serialVersionUID = 1;

  private final String file;

  /** Every 24th number, from the next one that it has not read. */
  static final class Split implements SourceSplit {
    final long next;

    Split(long next) {
      this.next = next;
    }

    @Override
    public String splitId() {
      return Long.toString(next % SPLITS);
    }
  }

  ArrivalSource(String file) {
    this.file = file;
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<Long, Split> createReader(SourceReaderContext context) throws IOException {
    ArrivalReader reader = new ArrivalReader(Path.of(file));
    context.metricGroup().setPendingRecordsGauge(reader::backlog);
    return reader;
  }

  @Override
  public SplitEnumerator<Split, Boolean> createEnumerator(SplitEnumeratorContext<Split> context) {
    return new Enumerator(context, false);
  }

  @Override
  public SplitEnumerator<Split, Boolean> restoreEnumerator(
      SplitEnumeratorContext<Split> context, Boolean assigned) {
    return new Enumerator(context, assigned);
  }

  @Override
  public SimpleVersionedSerializer<Split> getSplitSerializer() {
    return asText(split -> Long.toString(split.next), text -> new Split(Long.parseLong(text)));
  }

  @Override
  public SimpleVersionedSerializer<Boolean> getEnumeratorCheckpointSerializer() {
    return asText(String::valueOf, Boolean::valueOf);
  }

  private static <T> SimpleVersionedSerializer<T> asText(
      Function<T, String> write, Function<String, T> read) {
    return new SimpleVersionedSerializer<>() {
      @Override
      public int getVersion() {
        return 1;
      }

      @Override
      public byte[] serialize(T value) {
        return write.apply(value).getBytes(UTF_8);
      }

      @Override
      public T deserialize(int version, byte[] bytes) {
        return read.apply(new String(bytes, UTF_8));
      }
    };
  }

  /**
   * Deals the splits out once. After that they are the readers' state, which Flink spreads over any
   * number of them.
   */
  private static final class Enumerator implements SplitEnumerator<Split, Boolean> {
    private final SplitEnumeratorContext<Split> context;
    private final List<Split> unassigned = new ArrayList<>();

    Enumerator(SplitEnumeratorContext<Split> context, boolean assigned) {
      this.context = context;
      LongStream.range(0, assigned ? 0 : SPLITS).mapToObj(Split::new).forEach(unassigned::add);
    }

    @Override
    public void addReader(int subtask) {
      if (context.registeredReaders().size() == context.currentParallelism()) {
        unassigned.forEach(
            split -> context.assignSplit(split, (int) (split.next % context.currentParallelism())));
        unassigned.clear();
      }
    }

    @Override
    public void addSplitsBack(List<Split> splits, int subtask) {
      unassigned.addAll(splits);
    }

    @Override
    public Boolean snapshotState(long checkpointId) {
      return unassigned.isEmpty();
    }

    @Override
    public void start() {}

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {}

    @Override
    public void close() {}
  }
}
