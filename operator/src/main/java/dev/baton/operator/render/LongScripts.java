package dev.baton.operator.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * A SQL script may fill its ConfigMap. Its copies share their objects with a spec or with the
 * submitter's jar, so those of a long one are compressed.
 */
public final class LongScripts {
  /** With its escapes as JSON, a longer one may not fit into spec.job.sql.script. */
  private static final int LONGEST_PLAIN_BYTES = 200 << 10;

  /** Kubernetes allows no larger ConfigMap. */
  private static final int LONGEST_BYTES = 1 << 20;

  private LongScripts() {}

  public static boolean isLong(String script) {
    return script.getBytes(UTF_8).length > LONGEST_PLAIN_BYTES;
  }

  /** As gzip, in Base64. */
  static String compress(String script) {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(compressed)) {
      out.write(script.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Base64.getEncoder().encodeToString(compressed.toByteArray());
  }

  static String expand(String compressed) throws IOException {
    byte[] bytes = Base64.getDecoder().decode(compressed);
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
      return new String(in.readNBytes(LONGEST_BYTES), UTF_8);
    }
  }
}
