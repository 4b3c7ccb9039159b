package dev.baton.submitter.query;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The planner's description of one operator, such as {@code [4]:GroupAggregate(groupBy=[k],
 * select=[k, SUM(x) AS total])}. It is the only place where a built job says what it computes.
 */
final class Description {
  private static final Pattern OPERATOR =
      Pattern.compile("(?s)(?:\\[\\d+]:)?(\\w+)\\((\\w+=\\[.*)\\)");
  private static final Pattern TERM = Pattern.compile("(?s)(\\w+)=\\[(.*)]");

  final String kind;
  private final Map<String, String> terms = new LinkedHashMap<>();

  private Description(String kind) {
    this.kind = kind;
  }

  /** Empty for an operator that the planner has not described, such as a connector's. */
  static Optional<Description> parse(String text) {
    // A group window's name is written with an opening quote only.
    Matcher operator =
        OPERATOR.matcher(
            text.replaceAll(
                "((?:GroupWindow|\\b(?:start|end|rowtime|proctime))\\()'(?=[\\w$]+[,)])", "$1"));
    if (!operator.matches()) {
      return Optional.empty();
    }
    Description description = new Description(operator.group(1));
    for (String part : split(operator.group(2), ", ")) {
      Matcher term = TERM.matcher(part);
      if (term.matches()) {
        description.terms.put(term.group(1), term.group(2));
      }
    }
    return Optional.of(description);
  }

  Optional<String> term(String name) {
    return Optional.ofNullable(terms.get(name));
  }

  /** The items of a term that is a list; none if it is absent. */
  List<String> items(String name) {
    return term(name).map(list -> split(list, ", ")).orElse(Collections.emptyList());
  }

  /** Splits at each separator that is outside all brackets and string literals. */
  static List<String> split(String text, String separator) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    boolean quoted = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\'') {
        quoted = !quoted;
      } else if (!quoted && "([{".indexOf(c) >= 0) {
        depth++;
      } else if (!quoted && ")]}".indexOf(c) >= 0) {
        depth--;
      } else if (!quoted && depth == 0 && i >= start && text.startsWith(separator, i)) {
        parts.add(text.substring(start, i));
        start = i + separator.length();
      }
    }
    if (start < text.length()) {
      parts.add(text.substring(start));
    }
    return parts;
  }
}
