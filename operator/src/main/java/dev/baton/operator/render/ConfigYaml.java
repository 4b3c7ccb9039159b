package dev.baton.operator.render;

import java.util.SortedMap;

/**
 * Writes Flink's config.yaml. Keys are flat, because nested ones can collide, and everything is
 * quoted, so that no text is taken for a number, a list or a comment.
 */
final class ConfigYaml {
  /** YAML looks no further than this for the colon after a key. */
  private static final int LONGEST_IMPLICIT_KEY = 1000;

  private ConfigYaml() {}

  static String write(SortedMap<String, String> options) {
    StringBuilder yaml = new StringBuilder();
    options.forEach(
        (name, value) -> {
          String key = quote(name);
          yaml.append(key.length() <= LONGEST_IMPLICIT_KEY ? key : "? " + key + "\n");
          yaml.append(": ").append(quote(value)).append('\n');
        });
    return yaml.toString();
  }

  /** The result is one line, whatever the text holds. */
  static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    text.codePoints().forEach(point -> quoted.append(escape(point)));
    return quoted.append('"').toString();
  }

  private static String escape(int point) {
    if (point == '"' || point == '\\') {
      return "\\" + (char) point;
    } else if (point == '\n') {
      return "\\n";
    } else if (!Character.isBmpCodePoint(point)) {
      return "\\U%08x".formatted(point);
    } else if ((point >= ' ' && point <= '~') || Character.isLetterOrDigit(point)) {
      return Character.toString(point);
    }
    return "\\u%04x".formatted(point);
  }
}
