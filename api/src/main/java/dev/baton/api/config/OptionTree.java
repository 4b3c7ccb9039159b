package dev.baton.api.config;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Flattens {@code flinkConfiguration}, which may be flat, nested or mixed, into options. */
public final class OptionTree {
  /** One option as it was written: its dotted key and its value, which is not an object. */
  public record Leaf(String key, JsonNode value) {
    /** The value as Flink reads it. Null and an empty list leave the option unset. */
    public Optional<String> text() {
      if (value.isNull() || (value.isArray() && value.isEmpty())) {
        return Optional.empty();
      }
      return Optional.of(
          value.isArray()
              ? value.valueStream().map(OptionTree::listItem).collect(Collectors.joining(";"))
              : OptionTree.text(value));
    }
  }

  private OptionTree() {}

  public static List<Leaf> leaves(@Nullable JsonNode tree) {
    List<Leaf> leaves = new ArrayList<>();
    if (tree != null) {
      collect("", tree, leaves);
    }
    return List.copyOf(leaves);
  }

  /**
   * Writes numbers without exponent or trailing zeros, so that their text does not depend on who
   * parsed them.
   */
  static String text(JsonNode scalar) {
    return scalar.isFloatingPointNumber() && Double.isFinite(scalar.doubleValue())
        ? BigDecimal.valueOf(scalar.doubleValue()).stripTrailingZeros().toPlainString()
        : scalar.asText();
  }

  private static void collect(String prefix, JsonNode tree, List<Leaf> leaves) {
    for (Map.Entry<String, JsonNode> entry : tree.properties()) {
      String key = prefix + entry.getKey();
      if (entry.getValue().isObject()) {
        collect(key + ".", entry.getValue(), leaves);
      } else {
        leaves.add(new Leaf(key, entry.getValue()));
      }
    }
  }

  /** Quotes an item that Flink would otherwise split, trim, unquote or take for a YAML list. */
  private static String listItem(JsonNode item) {
    String text = text(item);
    boolean plain =
        !text.isEmpty()
            && text.equals(text.trim())
            && text.chars().noneMatch(c -> c == ';' || c == '\'' || c == '"')
            && !text.startsWith("[")
            && !text.startsWith("- ");
    return plain ? text : "'" + text.replace("'", "''") + "'";
  }
}
