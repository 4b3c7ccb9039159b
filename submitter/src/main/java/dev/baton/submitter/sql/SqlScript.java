package dev.baton.submitter.sql;

import dev.baton.submitter.report.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a script into statements, and fills in its variables. */
final class SqlScript {

  private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");
  private static final Pattern QUOTED = Pattern.compile("'[^']*+'|`[^`]*+`");

  private final String text;
  private final Map<String, String> variables;
  private final List<Statement> statements = new ArrayList<>();
  private final StringBuilder current = new StringBuilder();
  private int start;
  private int at;

  /** One statement without its comments and its semicolon. */
  static final class Statement {
    final String text;
    final int line;

    Statement(String text, int line) {
      this.text = text;
      this.line = line;
    }
  }

  private SqlScript(String text, Map<String, String> variables) {
    this.text = text;
    this.variables = variables;
  }

  /** A value is never read as part of the script: it cannot end a literal or a statement. */
  static List<Statement> parse(String text, Map<String, String> variables) throws Problem {
    SqlScript script =
        new SqlScript(text.startsWith("\uFEFF") ? text.substring(1) : text, variables);
    script.scan();
    return script.statements;
  }

  /** Blanks out literals and quoted names, so that a word in them is not taken for a keyword. */
  static String withoutQuotedText(String sql) {
    return QUOTED.matcher(sql).replaceAll(" ");
  }

  private void scan() throws Problem {
    while (at < text.length()) {
      char c = text.charAt(at);
      if (current.length() == 0) {
        start = at;
      }
      if (text.startsWith("--", at)) {
        int end = text.indexOf('\n', at);
        at = end < 0 ? text.length() : end;
      } else if (text.startsWith("/*", at)) {
        boolean hint = text.startsWith("/*+", at);
        String comment = through("*/", 2);
        if (hint) {
          current.append(filled(comment, "'"));
        } else if (current.length() > 0) {
          current.append(' ');
        }
      } else if (c == '\'' || c == '`' || c == '"') {
        // A doubled quote reads as two literals side by side, which comes to the same text.
        String quote = String.valueOf(c);
        current.append(filled(through(quote, 1), quote));
      } else if (c == ';') {
        at++;
        endStatement();
      } else {
        plain(c);
      }
    }
    endStatement();
  }

  private void plain(char c) throws Problem {
    Matcher variable = VARIABLE.matcher(text).region(at, text.length());
    String value = variable.lookingAt() ? variables.get(variable.group(1)) : null;
    if (value == null) {
      if (current.length() > 0 || !Character.isWhitespace(c)) {
        current.append(c);
      }
      at++;
    } else if (value.matches("-?[\\w.]+")) {
      current.append(value);
      at = variable.end();
    } else {
      throw new Problem(
          "Line "
              + line(at)
              + " of the script has "
              + variable.group()
              + " outside quotes, but its value is not one word or number. Put it in quotes.");
    }
  }

  private String through(String closer, int opener) throws Problem {
    int end = text.indexOf(closer, at + opener);
    if (end < 0) {
      throw new Problem(
          "Line "
              + line(at)
              + " of the script opens a "
              + text.substring(at, at + opener)
              + " that is never closed.");
    }
    String piece = text.substring(at, end + closer.length());
    at += piece.length();
    return piece;
  }

  /** Text that names no variable stays as it is, since connectors have patterns of this form. */
  private String filled(String piece, String quote) {
    StringBuilder filled = new StringBuilder();
    Matcher variable = VARIABLE.matcher(piece);
    int from = 0;
    while (variable.find()) {
      String value = variables.get(variable.group(1));
      if (value != null) {
        filled.append(piece, from, variable.start()).append(value.replace(quote, quote + quote));
        from = variable.end();
      }
    }
    return filled.append(piece, from, piece.length()).toString();
  }

  private void endStatement() {
    if (current.length() > 0) {
      statements.add(new Statement(current.toString().trim(), line(start)));
      current.setLength(0);
    }
  }

  private int line(int offset) {
    return 1 + (int) text.substring(0, offset).chars().filter(c -> c == '\n').count();
  }
}
