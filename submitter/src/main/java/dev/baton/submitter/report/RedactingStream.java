package dev.baton.submitter.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;

/** Passes output on a line at a time, with the secrets masked. */
public final class RedactingStream extends OutputStream {
  /** Bounds the memory that output without line ends can take. */
  private static final int LONGEST_LINE = 1 << 20;

  private final OutputStream target;
  private final Secrets secrets;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();

  private RedactingStream(OutputStream target, Secrets secrets) {
    this.target = target;
    this.secrets = secrets;
  }

  public static PrintStream around(FileDescriptor target, Secrets secrets) throws IOException {
    return new PrintStream(
        new RedactingStream(new FileOutputStream(target), secrets), false, UTF_8.name());
  }

  @Override
  public synchronized void write(int b) throws IOException {
    line.write(b);
    if (b == '\n' || line.size() >= LONGEST_LINE) {
      String text = secrets.redact(line.toString(UTF_8.name()));
      line.reset();
      RecentOutput.add(text);
      target.write(text.getBytes(UTF_8));
    }
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
    for (int i = offset; i < offset + length; i++) {
      write(bytes[i]);
    }
  }
}
