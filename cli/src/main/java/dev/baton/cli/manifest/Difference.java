package dev.baton.cli.manifest;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.cli.terminal.Terminal;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One field that two specs give differently. A value that may be a secret is not shown.
 *
 * @param lines for a SQL script, its changed lines as a unified diff
 */
public record Difference(
    String field,
    @Nullable String from,
    @Nullable String to,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> lines) {
  private static final String SCRIPT = "spec.job.sql.script";

  private static final Pattern SENSITIVE =
      Pattern.compile(
          "(?i)secret|passw|token|credential|apikey|[._-]key|header|jaas|env\\b|\\.args|sql|://[^/\\s]*@|\\?");
  private static final Pattern SENSITIVE_IN_SCRIPT =
      Pattern.compile(
          "(?i)secret|passw|pwd|token|credential|auth|passphrase|(api|access|private|account|shared)key|[._-]key|header|jaas|user-info|connection-string|://[^/\\s]*@|://\\S*\\?");
  private static final int LONGEST = 100;
  private static final String HIDDEN = "(hidden)";

  public static List<Difference> between(JsonNode from, JsonNode to) {
    List<Difference> differences = new ArrayList<>();
    compare("spec", from, to, differences);
    return differences;
  }

  /**
   * Returns the spec after {@code kubectl apply}, which keeps the live fields that no earlier apply
   * has set.
   */
  public static JsonNode applied(JsonNode lastApplied, JsonNode live, JsonNode file) {
    if (!file.isObject() || !(live instanceof ObjectNode present)) {
      return file;
    }
    ObjectNode merged = present.deepCopy();
    lastApplied.forEachEntry((field, value) -> merged.remove(field));
    file.forEachEntry(
        (field, value) -> {
          if (value.isNull()) {
            merged.remove(field);
          } else {
            merged.set(field, applied(lastApplied.path(field), live.path(field), value));
          }
        });
    return merged;
  }

  private static void compare(
      String path, JsonNode from, JsonNode to, List<Difference> differences) {
    boolean sameNumber =
        from.isNumber() && to.isNumber() && from.decimalValue().compareTo(to.decimalValue()) == 0;
    if (from.equals(to) || sameNumber || (absent(from) && absent(to))) {
      return;
    }
    if ((from.isObject() || absent(from))
        && (to.isObject() || absent(to))
        && from.size() + to.size() > 0) {
      Stream.concat(from.propertyStream(), to.propertyStream())
          .map(Map.Entry::getKey)
          .distinct()
          .forEach(
              field ->
                  compare(
                      path + (field.contains(".") ? "[" + field + "]" : "." + field),
                      from.path(field),
                      to.path(field),
                      differences));
    } else if ((from.isArray() || absent(from)) && (to.isArray() || absent(to))) {
      for (int i = 0; i < Math.max(from.size(), to.size()); i++) {
        compare(path + "[" + i + "]", from.path(i), to.path(i), differences);
      }
    } else {
      List<String> lines =
          path.equals(SCRIPT) ? changedLines(from.asText(""), to.asText("")) : List.of();
      differences.add(new Difference(path, show(path, from), show(path, to), lines));
    }
  }

  /** The difference between two scripts that are not in a spec. */
  public static Difference ofScript(String source, String from, String to) {
    return new Difference(source, HIDDEN, HIDDEN, changedLines(from, to));
  }

  private static List<String> changedLines(String from, String to) {
    return ScriptDiff.between(from, to, text -> SENSITIVE_IN_SCRIPT.matcher(text).find());
  }

  /** Prints the field with its two values or, for a script, with its changed lines. */
  public void print(Terminal terminal, PrintWriter out) {
    Terminal.Tone tone =
        from == null ? Terminal.Tone.GOOD : to == null ? Terminal.Tone.BAD : Terminal.Tone.BUSY;
    String sign = from == null ? "+ " : to == null ? "- " : "~ ";
    String values =
        Stream.of(from, to).filter(Objects::nonNull).collect(Collectors.joining(" -> "));
    out.println(
        "  " + terminal.paint(tone, sign) + field + ":" + (lines.isEmpty() ? " " + values : ""));
    for (String line : lines) {
      out.println(
          "      "
              + (line.startsWith("+")
                  ? terminal.paint(Terminal.Tone.GOOD, line)
                  : line.startsWith("-") ? terminal.paint(Terminal.Tone.BAD, line) : line));
    }
  }

  private static boolean absent(JsonNode value) {
    return value.isMissingNode() || value.isNull();
  }

  private static @Nullable String show(String path, JsonNode value) {
    if (absent(value)) {
      return null;
    }
    String text = value.toString();
    // Possible secrets are hidden, because a plan often ends up in the logs of CI.
    if (value.isContainerNode() || SENSITIVE.matcher(path + " " + text).find()) {
      return HIDDEN;
    }
    return text.length() > LONGEST ? text.substring(0, LONGEST) + "..." : text;
  }
}
