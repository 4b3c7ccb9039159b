package dev.baton.cli.manifest;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.baton.cli.terminal.Terminal;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The changed lines of a SQL script, without the values of options that may be secret. */
final class ScriptDiff {
  private static final String LITERAL = "'(?:[^']|'')*+'";

  /**
   * An option as WITH, a hint or SET has it, or else any other text in which a quote opens no
   * literal.
   */
  private static final Pattern OPTION_OR_LITERAL =
      Pattern.compile(
          "(?<key>(?:"
              + LITERAL
              + "|(?i:\\bSET)\\s+[^\\s=']++)\\s*+=\\s*+)(?:"
              + LITERAL
              + "|[^\\s'][^;\\n]*+)|--[^\\n]*+|`[^`]*+`|(?s:/\\*.*?\\*/)|"
              + LITERAL);

  private static final int CONTEXT_LINES = 2;

  private ScriptDiff() {}

  /** A unified diff. It is empty if only hidden values differ. */
  static List<String> between(String from, String to, Predicate<String> sensitive) {
    List<String> before = masked(from, sensitive);
    return UnifiedDiffUtils.generateUnifiedDiff(
            "", "", before, DiffUtils.diff(before, masked(to, sensitive)), CONTEXT_LINES)
        .stream()
        .skip(2)
        .map(Terminal::printable)
        .toList();
  }

  private static List<String> masked(String script, Predicate<String> sensitive) {
    Matcher match = OPTION_OR_LITERAL.matcher(script);
    StringBuilder masked = new StringBuilder();
    while (match.find()) {
      String hidden =
          match.group().startsWith("--")
              ? "-- (hidden)"
              : match.group().startsWith("/*")
                  ? "/* (hidden) */"
                  : match.group().startsWith("`")
                      ? match.group()
                      : Objects.requireNonNullElse(match.group("key"), "") + "'(hidden)'";
      match.appendReplacement(
          masked, Matcher.quoteReplacement(sensitive.test(match.group()) ? hidden : match.group()));
    }
    return match.appendTail(masked).toString().lines().toList();
  }
}
