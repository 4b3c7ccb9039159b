package dev.baton.examples.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import dev.baton.examples.ledger.audit.Entry;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Writes one line per booking, at once, to a file of each writer's own. It is deliberately not
 * transactional: a repeated record or a second run stays visible. It is a function because no sink
 * interface is the same from Flink 1.18 to 2.2.
 */
public final class LedgerWriter extends RichFlatMapFunction<Booking, Booking> {

  private static final long serialVersionUID = 1;

  private final String directory;
  private final String label;
  private transient @Nullable OutputStream out;

  /** The label tells versions of the job apart in the output. */
  public LedgerWriter(String directory, String label) {
    if (!label.matches("\\S+")) {
      throw new IllegalArgumentException("--label must be one word, but is '" + label + "'");
    }
    this.directory = directory;
    this.label = label;
  }

  @Override
  public void flatMap(Booking booking, Collector<Booking> unused) throws IOException {
    if (out == null) {
      Path file = Files.createDirectories(Path.of(directory)).resolve(UUID.randomUUID() + ".txt");
      out = Files.newOutputStream(file, CREATE_NEW);
    }
    String jobId =
        String.valueOf(getRuntimeContext().getMetricGroup().getAllVariables().get("<job_id>"));
    Entry entry =
        new Entry(System.currentTimeMillis(), jobId, label, booking.number, booking.total);
    out.write((entry + "\n").getBytes(UTF_8));
  }

  @Override
  public void close() throws IOException {
    if (out != null) {
      out.close();
    }
  }
}
