package dev.baton.operator.observe;

import dev.baton.api.config.FlinkOptions;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Makes text from users' processes fit for conditions, events and logs.
 *
 * @param blind whether the revision takes options from Secrets. The operator cannot know their
 *     values, so it then passes on no message at all.
 * @param values the values of plain options that look like credentials
 */
record Redaction(boolean blind, List<String> values) {
  static final Redaction STRICT = new Redaction(true, List.of());

  private static final int LIMIT = 600;
  private static final String WITHHELD =
      "(the message is withheld, as it could hold a value from a Secret)";

  static Redaction of(FlinkOptions options, boolean secrets) {
    List<String> values =
        options.asMap().entrySet().stream()
            .filter(
                option ->
                    option
                        .getKey()
                        .matches(
                            "(?i).*(password|secret|token|credential|access.key|api.?key|jaas|http.header).*"))
            .map(Map.Entry::getValue)
            .filter(value -> value.length() >= 6)
            // One value may lie within another, whose remainder would then show.
            .sorted(Comparator.comparing(String::length).reversed())
            .toList();
    return new Redaction(secrets, values);
  }

  /** The root cause in a stack trace. */
  String rootCause(String stackTrace) {
    List<String> lines = masked(stackTrace).lines().toList();
    String cause =
        lines.stream()
            .filter(line -> line.startsWith("Caused by: "))
            .reduce((outer, inner) -> inner)
            .map(line -> line.substring("Caused by: ".length()))
            .orElse(lines.isEmpty() ? "" : lines.get(0));
    // Flink wraps what it has sent between processes.
    cause = cause.replaceFirst("^(org\\.apache\\.flink\\.util\\.SerializedThrowable: )+", "");
    if (!blind) {
      return cut(cause);
    }
    String type = cause.split(":", 2)[0];
    return (type.matches("([a-z]\\w*\\.)+[A-Z][\\w$]*(Exception|Error)") ? type + " " : "")
        + WITHHELD;
  }

  /** What a container said last. */
  String lastWords(String log) {
    if (log.contains("Caused by: ") || blind) {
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
