package dev.baton.examples.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import dev.baton.examples.ledger.audit.Entry;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;

/**
 * Writes one line per booking, at once, to a file of each writer's own. It is deliberately not
 * transactional: a repeated record or a second run stays visible.
 */
public final class LedgerSink implements Sink<Booking> {
  private static final long serialVersionUID = 1;

  private final String directory;
  private final String label;

  /** The label tells versions of the job apart in the output. */
  public LedgerSink(String directory, String label) {
    if (!label.matches("\\S+")) {
      throw new IllegalArgumentException("--label must be one word, but is '" + label + "'");
    }
    this.directory = directory;
    this.label = label;
  }

  @Override
  public SinkWriter<Booking> createWriter(WriterInitContext context) throws IOException {
    String jobId = context.getJobInfo().getJobId().toHexString();
    Path file = Files.createDirectories(Path.of(directory)).resolve(UUID.randomUUID() + ".txt");
    OutputStream out = Files.newOutputStream(file, CREATE_NEW);
    return new SinkWriter<>() {
      @Override
      public void write(Booking booking, Context ignored) throws IOException {
        Entry entry =
            new Entry(System.currentTimeMillis(), jobId, label, booking.number, booking.total);
        out.write((entry + "\n").getBytes(UTF_8));
      }

      @Override
      public void flush(boolean endOfInput) {
        // Nothing is buffered.
      }

      @Override
      public void close() throws IOException {
        out.close();
      }
    };
  }
}
