package dev.baton.operator.observe.workload;

import dev.baton.api.config.Credentials;
import dev.baton.api.config.FlinkOptions;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Makes text from users' processes fit for conditions, events and logs.
 *
 * @param readsSecrets whether the revision takes anything from Secrets. The operator cannot know
 *     their values, so it then passes on no message that the pod has not masked.
 * @param values the values of plain options that look like credentials
 */
public record Redaction(boolean readsSecrets, List<String> values) {
  public static final Redaction STRICT = new Redaction(true, List.of());

  private static final int LIMIT = 600;
  private static final int LONGEST_NAME = 60;
  private static final String WITHHELD =
      "(the message is withheld, as it could hold a value from a Secret)";

  /** A frame of a stack trace, an exception's class, or a line's time, level and logger. */
  private static final Pattern SAFE_START =
      Pattern.compile(
          "\\tat [\\w$./<>]++\\([\\w$. :]*+\\)|(Caused by: )?([a-z]\\w*+\\.)++[A-Z][\\w$]*(Exception|Error)|[-\\d :,.]{19,24} [A-Z]{4,5} ++[\\w$.]++");

  public static Redaction of(FlinkOptions options, boolean secrets) {
    return new Redaction(secrets, Credentials.in(options));
  }

  /** For the answers of a JobManager that masks Secrets' values itself. */
  public Redaction ofMaskedText() {
    return new Redaction(false, values);
  }

  /**
   * The beginning of a name that the job has given to something; empty if it could hold a value
   * from a Secret.
   */
  public Optional<String> name(String text) {
    String line = masked(text).replaceAll("[\\s\\p{Cc}]+", " ");
    return readsSecrets
        ? Optional.empty()
        : Optional.of(
            line.codePoints()
                .limit(LONGEST_NAME)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString());
  }

  /** The root cause in a stack trace. */
  public String rootCause(String stackTrace) {
    List<String> lines = masked(stackTrace).lines().toList();
    String cause =
        lines.stream()
            .filter(line -> line.startsWith("Caused by: "))
            .reduce((outer, inner) -> inner)
            .map(line -> line.substring("Caused by: ".length()))
            .orElse(lines.isEmpty() ? "" : lines.get(0));
    // Flink wraps an exception that it has sent from one process to another.
    cause = cause.replaceFirst("^(org\\.apache\\.flink\\.util\\.SerializedThrowable: )+", "");
    if (!readsSecrets) {
      return cut(cause);
    }
    String type = cause.split(":", 2)[0];
    return (type.matches("([a-z]\\w*\\.)+[A-Z][\\w$]*(Exception|Error)") ? type + " " : "")
        + WITHHELD;
  }

  /**
   * A whole log. Where its messages could hold a Secret's value, only what surrounds them stays.
   */
  public String log(String text) {
    if (!readsSecrets) {
      return masked(text);
    }
    return text.lines()
        .map(SAFE_START::matcher)
        .filter(Matcher::lookingAt)
        .map(Matcher::group)
        .collect(
            Collectors.joining(
                "\n",
                "The messages are withheld, as they could hold a value from a Secret.\n",
                "\n"));
  }

  /** The end of a container's output. */
  String lastOutput(String log) {
    if (log.contains("Caused by: ") || readsSecrets) {
      return rootCause(log);
    }
    String text =
        masked(log)
            .lines()
            .filter(line -> !line.isBlank() && !line.startsWith("\tat "))
            .collect(Collectors.joining(" "));
    return text.length() <= LIMIT ? text : "…" + text.substring(text.length() - LIMIT);
  }

  private String masked(String text) {
    String masked = text;
    for (String value : values) {
      masked = masked.replace(value, "******");
    }
    return masked;
  }

  private static String cut(String text) {
    return text.length() <= LIMIT ? text : text.substring(0, LIMIT) + "…";
  }

  @Override
  public String toString() {
    return "Redaction";
  }
}
