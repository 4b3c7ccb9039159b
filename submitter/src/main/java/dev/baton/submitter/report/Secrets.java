package dev.baton.submitter.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UnsupportedEncodingException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.GlobalConfiguration;

/** The values that must appear in no message and no log. */
public final class Secrets {
  public static final String MASK = "******";
  private static final int MESSAGE_LIMIT = 2000;

  /**
   * A shorter value that only might be secret, such as "true", is not masked, since that would
   * garble the text.
   */
  private static final int SHORT_VALUE_LENGTH = 6;

  /** Longest first, so that a secret inside another one leaves no remainder. */
  private final Set<String> values =
      new TreeSet<>(Comparator.comparing(String::length).reversed().thenComparing(value -> value));

  /** A larger file is no password, and would slow every answer. */
  private static final int LARGEST_FILE = 1 << 16;

  /**
   * A Secret that is mounted whole often holds such settings beside its passwords. Masking them
   * would garble every metric that has the same value, which would also reveal them.
   */
  private static final Pattern SETTING = Pattern.compile("(?i)\\d{1,3}|true|false");

  /** Reads this pod's secret values from the directory that the launch script names. */
  public static Secrets ofPod() throws IOException {
    Secrets secrets = new Secrets();
    String directory = System.getenv("BATON_DIR");
    if (directory != null) {
      secrets.addMounted(new File(directory));
    }
    return secrets;
  }

  /**
   * Adds the options' Secrets, the pod templates' Secrets, and plain options that hold credentials.
   */
  public void addMounted(File directory) throws IOException {
    List<File> files = entries(new File(directory, "secrets"));
    entries(new File(directory, "cluster")).stream()
        .filter(file -> file.getName().startsWith("credential-"))
        .forEach(files::add);
    for (File file : files) {
      text(file).ifPresent(this::add);
    }
    for (File secret : entries(new File(directory, "masked"))) {
      for (File file : entries(secret)) {
        text(file).filter(text -> !SETTING.matcher(text.trim()).matches()).ifPresent(this::add);
      }
    }
  }

  /** Empty for a binary file such as a key store, which no message can quote. */
  private static Optional<String> text(File file) throws IOException {
    return file.isFile() && file.length() <= LARGEST_FILE
        ? Optional.of(new String(Files.readAllBytes(file.toPath()), UTF_8))
            .filter(text -> text.indexOf('\0') < 0)
        : Optional.empty();
  }

  private static List<File> entries(File directory) {
    File[] entries = directory.listFiles();
    return entries == null ? new ArrayList<>() : new ArrayList<>(Arrays.asList(entries));
  }

  /** Adds the options that Flink itself hides, such as passwords in plain configuration. */
  public void addSensitiveOptions(Configuration configuration) {
    configuration
        .toMap()
        .forEach(
            (key, value) -> {
              if (GlobalConfiguration.isSensitive(key) && value.length() >= SHORT_VALUE_LENGTH) {
                add(value);
              }
            });
  }

  private void add(String value) {
    String bare = value.trim();
    addVerbatim(bare);
    // These are its escaped forms in a SQL literal, a URL, a JSON string and the HTML of a job's
    // plan.
    addVerbatim(bare.replace("'", "''"));
    addVerbatim(urlEncoded(bare));
    addVerbatim(bare.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n"));
    addVerbatim(
        bare.replace("&", "&amp;")
            .replace("<", "&lt;")
            .replace(">", "&gt;")
            .replace("\"", "&quot;"));
    // Logs are redacted line by line.
    for (String line : value.split("\\R", -1)) {
      if (line.trim().length() >= SHORT_VALUE_LENGTH) {
        addVerbatim(line.trim());
      }
    }
  }

  private static String urlEncoded(String value) {
    try {
      return URLEncoder.encode(value, UTF_8.name());
    } catch (UnsupportedEncodingException e) {
      throw new IllegalStateException("Every JVM has UTF-8", e);
    }
  }

  /** Adds one of another process's {@link #values}. */
  public synchronized void addVerbatim(String value) {
    if (!value.isEmpty()) {
      values.add(value);
    }
  }

  public synchronized List<String> values() {
    return new ArrayList<>(values);
  }

  public synchronized boolean isEmpty() {
    return values.isEmpty();
  }

  /** A short value counts only as a whole word, since it turns up within others by chance. */
  public synchronized String redact(String text) {
    String redacted = text;
    for (String value : values) {
      if (redacted.contains(value)) {
        redacted =
            value.length() >= SHORT_VALUE_LENGTH
                ? redacted.replace(value, MASK)
                : redacted.replaceAll(
                    "(?<!\\p{Alnum})" + Pattern.quote(value) + "(?!\\p{Alnum})", MASK);
      }
    }
    return redacted;
  }

  /**
   * Masks a text and shortens it for a status. It is masked first, or half a secret could survive.
   */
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
