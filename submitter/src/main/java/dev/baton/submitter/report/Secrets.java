package dev.baton.submitter.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.GlobalConfiguration;
import org.jspecify.annotations.Nullable;

/** The values that must appear in no message and no log. */
public final class Secrets {
  private static final String MASK = "******";
  private static final int MESSAGE_LIMIT = 2000;

  /** A guess at a secret that is shorter, such as "true", would only garble the text. */
  private static final int SHORTEST_GUESS = 6;

  /** Longest first, so that a secret inside another one leaves no remainder. */
  private final Set<String> values =
      new TreeSet<>(Comparator.comparing(String::length).reversed().thenComparing(value -> value));

  /** Takes each file in the directory, which may be absent, as one secret. */
  public static Secrets readFrom(@Nullable String directory) throws IOException {
    Secrets secrets = new Secrets();
    File[] files = directory == null ? null : new File(directory).listFiles(File::isFile);
    if (files != null) {
      for (File file : files) {
        secrets.add(new String(Files.readAllBytes(file.toPath()), UTF_8));
      }
    }
    return secrets;
  }

  /** Adds the options that Flink itself hides, such as passwords in plain configuration. */
  public void addSensitiveOptions(Configuration configuration) {
    configuration
        .toMap()
        .forEach(
            (key, value) -> {
              if (GlobalConfiguration.isSensitive(key) && value.length() >= SHORTEST_GUESS) {
                add(value);
              }
            });
  }

  private synchronized void add(String value) {
    if (!value.trim().isEmpty()) {
      values.add(value.trim());
      // As a SQL literal holds it.
      values.add(value.trim().replace("'", "''"));
    }
    // Logs are redacted line by line.
    for (String line : value.split("\\R", -1)) {
      if (line.trim().length() >= SHORTEST_GUESS) {
        values.add(line.trim());
      }
    }
  }

  public synchronized String redact(String text) {
    String redacted = text;
    for (String value : values) {
      redacted = redacted.replace(value, MASK);
    }
    return redacted;
  }

  /** Makes a text fit for a status. It is cut last, or half a secret could survive. */
  public String message(String text) {
    String redacted = redact(text);
    if (redacted.length() <= MESSAGE_LIMIT) {
      return redacted;
    }
    // The end holds the stack frames.
    int half = MESSAGE_LIMIT / 2 - 3;
    return redacted.substring(0, half) + " ... " + redacted.substring(redacted.length() - half);
  }
}
