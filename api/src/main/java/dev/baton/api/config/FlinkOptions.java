package dev.baton.api.config;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Flink options as flat text, each once, under its newest name.
 *
 * <p>The typed getters are empty for a value that does not parse; validation reports those.
 */
public final class FlinkOptions {
  private final SortedMap<String, String> values;

  private final BiConsumer<String, String> onRead;

  private FlinkOptions(SortedMap<String, String> values, BiConsumer<String, String> onRead) {
    this.values = Collections.unmodifiableSortedMap(values);
    this.onRead = onRead;
  }

  /**
   * Wraps options that are flat and under their newest names already, and tells the callback of
   * each value that is read.
   */
  static FlinkOptions observed(Map<String, String> values, BiConsumer<String, String> onRead) {
    return new FlinkOptions(new TreeMap<>(values), onRead);
  }

  /**
   * Reads {@code flinkConfiguration} trees. Later ones override earlier ones, whichever spelling
   * each uses.
   */
  public static FlinkOptions of(@Nullable JsonNode... trees) {
    SortedMap<String, String> values = new TreeMap<>();
    for (JsonNode tree : trees) {
      for (OptionTree.Leaf leaf : OptionTree.leaves(tree)) {
        leaf.text()
            .ifPresent(
                text -> values.put(Spellings.newest(leaf.key()), readable(leaf.key(), text)));
      }
    }
    return new FlinkOptions(values, (key, value) -> {});
  }

  /** Every name of an option, the newest first. */
  public static List<String> spellings(String key) {
    return OptionCatalog.find(key)
        .map(
            option -> Stream.concat(Stream.of(option.key()), option.formerKeys().stream()).toList())
        .orElse(List.of(key));
  }

  public SortedMap<String, String> asMap() {
    return values;
  }

  /** The value of an option, asked for by any of its names. */
  public Optional<String> get(String key) {
    String name = Spellings.newest(key);
    Optional<String> value = Optional.ofNullable(values.get(name));
    value.ifPresent(text -> onRead.accept(name, text));
    return value;
  }

  public Optional<Boolean> flag(String key) {
    return get(key)
        .filter(text -> text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))
        .map(Boolean::valueOf);
  }

  public Optional<Integer> integer(String key) {
    return number(key, Integer::valueOf);
  }

  public Optional<Long> longInteger(String key) {
    return number(key, Long::valueOf);
  }

  public Optional<Double> decimal(String key) {
    return number(key, Double::valueOf).filter(Double::isFinite);
  }

  public Optional<Duration> duration(String key) {
    return get(key).flatMap(Durations::parse);
  }

  public Optional<Long> size(String key) {
    return get(key)
        .map(Sizes::parseAsFlink)
        .filter(OptionalLong::isPresent)
        .map(OptionalLong::getAsLong);
  }

  private <T> Optional<T> number(String key, Function<String, T> parser) {
    try {
      return get(key).map(parser);
    } catch (NumberFormatException notANumber) {
      return Optional.empty();
    }
  }

  /** Flink rejects {@code 2Gi}, so options that are sizes get the same size in its own notation. */
  private static String readable(String key, String text) {
    if (OptionCatalog.find(key).filter(option -> option.type().equals("size")).isEmpty()
        || Sizes.parseAsFlink(text).isPresent()) {
      return text;
    }
    OptionalLong bytes = Sizes.parse(text);
    return bytes.isPresent() ? Sizes.format(bytes.getAsLong()) : text;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FlinkOptions options && values.equals(options.values);
  }

  @Override
  public int hashCode() {
    return values.hashCode();
  }

  /** Lists only the names, since a value may be a password. */
  @Override
  public String toString() {
    return "FlinkOptions" + values.keySet();
  }
}
