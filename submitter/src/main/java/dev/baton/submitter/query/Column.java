package dev.baton.submitter.query;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One column of the rows between two operators, traced back to the columns of the tables. */
final class Column {
  /** A string literal, or a word that names neither a function nor a property. */
  private static final Pattern WORD = Pattern.compile("(?U)'[^']*+'|[\\w$]++(?![(=])");

  /** Expressions that refer to each other can double in length with every operator. */
  private static final int LONGEST_EXPRESSION = 300;

  final String name;
  final String expression;

  Column(String name, String expression) {
    this.name = name;
    this.expression = expression;
  }

  /** Reads an item of a select list, such as {@code (a * 2) AS b}. */
  static Column of(String item, List<Column> input) {
    List<String> parts = Description.split(item, " AS ");
    if (parts.isEmpty()) {
      return new Column(item, item);
    }
    String name = parts.get(parts.size() - 1);
    String expression = resolve(parts.get(0), input);
    return new Column(
        name,
        expression.length() <= LONGEST_EXPRESSION
            ? expression
            : expression.substring(0, LONGEST_EXPRESSION / 3)
                + "... #"
                + Integer.toHexString(expression.hashCode()));
  }

  /** Replaces the name of each input column with the expression that it stands for. */
  static String resolve(String text, List<Column> input) {
    StringBuffer resolved = new StringBuffer();
    Matcher word = WORD.matcher(text);
    while (word.find()) {
      String found = word.group();
      String meaning =
          input.stream()
              .filter(column -> column.name.equals(found))
              .findFirst()
              .map(column -> column.expression)
              .orElse(found);
      word.appendReplacement(resolved, Matcher.quoteReplacement(meaning));
    }
    return word.appendTail(resolved).toString();
  }
}
