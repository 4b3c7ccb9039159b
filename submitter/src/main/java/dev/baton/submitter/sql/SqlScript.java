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
  private int position;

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
    while (position < text.length()) {
      char c = text.charAt(position);
      if (current.length() == 0) {
        start = position;
      }
      if (text.startsWith("--", position)) {
        int end = text.indexOf('\n', position);
        position = end < 0 ? text.length() : end;
      } else if (text.startsWith("/*", position)) {
        boolean hint = text.startsWith("/*+", position);
        String comment = readThrough("*/", 2);
        if (hint) {
          current.append(withVariables(comment, "'"));
        } else if (current.length() > 0) {
          current.append(' ');
        }
      } else if (c == '\'' || c == '`' || c == '"') {
        // A doubled quote reads as two literals side by side, which comes to the same text.
        String quote = String.valueOf(c);
        current.append(withVariables(readThrough(quote, 1), quote));
      } else if (c == ';') {
        position++;
        endStatement();
      } else {
        readUnquoted(c);
      }
    }
    endStatement();
  }

  private void readUnquoted(char c) throws Problem {
    Matcher variable = VARIABLE.matcher(text).region(position, text.length());
    String value = variable.lookingAt() ? variables.get(variable.group(1)) : null;
    if (value == null) {
      if (current.length() > 0 || !Character.isWhitespace(c)) {
        current.append(c);
      }
      position++;
    } else if (value.matches("-?[\\w.]+")) {
      current.append(value);
      position = variable.end();
    } else {
      throw new Problem(
          "Line "
              + line(position)
              + " of the script has "
              + variable.group()
              + " outside quotes, but its value is not one word or number. Put it in quotes.");
    }
  }

  private String readThrough(String closer, int opener) throws Problem {
    int end = text.indexOf(closer, position + opener);
    if (end < 0) {
      throw new Problem(
          "Line "
              + line(position)
              + " of the script opens a "
              + text.substring(position, position + opener)
              + " that is never closed.");
    }
    String piece = text.substring(position, end + closer.length());
    position += piece.length();
    return piece;
  }

  /** A ${name} that is no variable stays as it is, since connectors have patterns of this form. */
  private String withVariables(String piece, String quote) {
    StringBuilder withVariables = new StringBuilder();
    Matcher variable = VARIABLE.matcher(piece);
    int from = 0;
    while (variable.find()) {
      String value = variables.get(variable.group(1));
      if (value != null) {
        withVariables
            .append(piece, from, variable.start())
            .append(value.replace(quote, quote + quote));
        from = variable.end();
      }
    }
    return withVariables.append(piece, from, piece.length()).toString();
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
