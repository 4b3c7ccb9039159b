package dev.baton.api.config;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The well-known options of Flink: their types and former names. Flink accepts any other name too.
 */
public final class OptionCatalog {
  /**
   * One option.
   *
   * @param type boolean, int, long, number, duration, size, text, or choices joined by {@code |}
   */
  public record Entry(String key, String type, List<String> formerKeys) {}

  private static final Map<String, Entry> BY_ANY_NAME = load();

  private OptionCatalog() {}

  public static Optional<Entry> find(String anyName) {
    return Optional.ofNullable(BY_ANY_NAME.get(anyName));
  }

  /** Every name, current or former. */
  public static Set<String> names() {
    return BY_ANY_NAME.keySet();
  }

  private static Map<String, Entry> load() {
    Map<String, Entry> entries = new LinkedHashMap<>();
    try (InputStream table =
        Objects.requireNonNull(OptionCatalog.class.getResourceAsStream("flink-options.txt"))) {
      for (String line :
          new String(table.readAllBytes(), StandardCharsets.UTF_8)
              .lines()
              .filter(text -> !text.startsWith("#"))
              .toList()) {
        List<String> words = List.of(line.split(" ", -1));
        Entry entry = new Entry(words.get(0), words.get(1), words.subList(2, words.size()));
        entries.put(entry.key(), entry);
        entry.formerKeys().forEach(former -> entries.put(former, entry));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Collections.unmodifiableMap(entries);
  }
}
