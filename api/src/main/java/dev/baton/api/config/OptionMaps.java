package dev.baton.api.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads the options whose values are maps, or lists of maps, in the notations that Flink reads. */
public final class OptionMaps {

  private OptionMaps() {}

  /** An option's entries: those in its own value, and the options under it as a prefix. */
  public static Map<String, String> of(FlinkOptions options, String key) {
    Map<String, String> entries =
        new TreeMap<>(options.get(key).flatMap(OptionMaps::parse).orElse(Map.of()));
    entries.putAll(under(options, key + "."));
    return entries;
  }

  /** The options with this prefix, without it. */
  public static Map<String, String> under(FlinkOptions options, String prefix) {
    Map<String, String> entries = new TreeMap<>();
    options
        .asMap()
        .forEach(
            (key, value) -> {
              if (key.startsWith(prefix)) {
                entries.put(key.substring(prefix.length()), value);
              }
            });
    return entries;
  }

  /** {@code a:b,c:d} or <code>{a: b, c: d}</code>. Empty if an entry lacks its colon. */
  public static Optional<Map<String, String>> parse(String text) {
    Map<String, String> entries = new TreeMap<>();
    for (String entry : split(within(text, "{", "}"), ',')) {
      List<String> parts = split(entry, ':');
      if (entry.isBlank()) {
        continue;
      }
      if (parts.size() < 2 || parts.get(0).isBlank()) {
        return Optional.empty();
      }
      entries.put(unquoted(parts.get(0)), unquoted(entry.substring(parts.get(0).length() + 1)));
    }
    return Optional.of(entries);
  }

  /** {@code a;b} or {@code [a, b]}. */
  public static List<String> list(String text) {
    String items = within(text, "[", "]");
    return split(items, items.equals(text.strip()) ? ';' : ',').stream()
        .map(OptionMaps::unquoted)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  /** The items of a list that are maps. */
  public static List<Map<String, String>> listOfMaps(FlinkOptions options, String key) {
    return list(options.get(key).orElse("")).stream()
        .flatMap(item -> parse(item).stream())
        .toList();
  }

  private static String within(String text, String open, String close) {
    String bare = text.strip();
    return bare.startsWith(open) && bare.endsWith(close)
        ? bare.substring(1, bare.length() - 1)
        : bare;
  }

  /** Splits outside quotes and braces, and keeps both. */
  private static List<String> split(String text, char separator) {
    List<String> pieces = new ArrayList<>();
    char closer = 0;
    char last = separator;
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (closer != 0) {
        closer = c == closer ? 0 : closer;
      } else if (c == separator) {
        pieces.add(text.substring(start, i));
        start = i + 1;
      } else if ("'\"{".indexOf(c) >= 0 && (",:;".indexOf(last) >= 0 || last == c)) {
        closer = c == '{' ? '}' : c;
      }
      last = Character.isWhitespace(c) ? last : c;
    }
    pieces.add(text.substring(start));
    return pieces;
  }

  private static String unquoted(String text) {
    String bare = text.strip();
    for (String quote : List.of("'", "\"")) {
      if (bare.length() > 1 && bare.startsWith(quote) && bare.endsWith(quote)) {
        return bare.substring(1, bare.length() - 1).replace(quote + quote, quote);
      }
    }
    return bare;
  }
}
