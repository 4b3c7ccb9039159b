package dev.baton.submitter.check;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** Keeps the bytes that have been read through it. It does not close its source. */
final class RecordingStream extends InputStream {
  private final InputStream source;
  private final ByteArrayOutputStream recorded = new ByteArrayOutputStream();

  RecordingStream(InputStream source) {
    this.source = source;
  }

  @Override
  public int read() throws IOException {
    int next = source.read();
    if (next >= 0) {
      recorded.write(next);
    }
    return next;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int count = source.read(buffer, offset, length);
    if (count > 0) {
      recorded.write(buffer, offset, count);
    }
    return count;
  }

  byte[] recorded() {
    return recorded.toByteArray();
  }
}
