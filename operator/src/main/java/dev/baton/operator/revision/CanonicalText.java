package dev.baton.operator.revision;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Writes values for hashing. Each item is prefixed with its length, so no two lists give the same
 * text, and no library's choice of escapes or number formats can change one.
 */
final class CanonicalText {
  /** The fields of a pod whose entries are quantities. */
  private static final Set<String> QUANTITY_MAPS = Set.of("requests", "limits");

  private static final int LONGEST_QUANTITY = 30;

  private CanonicalText() {}

  static String ofList(List<String> items) {
    return items.stream()
        .map(String::valueOf)
        .map(item -> item.length() + ":" + item)
        .collect(joining());
  }

  static String ofMap(Map<String, String> map) {
    return ofList(
        new TreeMap<>(map)
            .entrySet().stream().flatMap(e -> Stream.of(e.getKey(), e.getValue())).toList());
  }

  static String ofNumber(BigDecimal number) {
    return number.stripTrailingZeros().toPlainString();
  }

  /**
   * Scalars are compared as text, so 1 and "1" are equal, as they are once the template becomes a
   * pod.
   */
  static String ofTemplate(JsonNode node) {
    return of(node, false);
  }

  private static String of(JsonNode node, boolean quantities) {
    if (node.isObject()) {
      Map<String, String> fields = new TreeMap<>();
      node.forEachEntry(
          (name, value) -> {
            if (value.isValueNode() && (quantities || name.equals("sizeLimit"))) {
              fields.put(name, "=" + quantity(value.asText()));
            } else if (!(value.isArray() && value.isEmpty())) {
              fields.put(name, of(value, QUANTITY_MAPS.contains(name)));
            }
          });
      return "{" + ofMap(fields);
    } else if (node.isArray()) {
      return "[" + ofList(node.valueStream().map(CanonicalText::ofTemplate).toList());
    }
    return "=" + node.asText();
  }

  private static String quantity(String text) {
    // A large exponent would take long to write out, and is no real amount.
    if (text.length() > LONGEST_QUANTITY || text.matches(".*[eE][-+]?[0-9]{3,}")) {
      return text;
    }
    try {
      return ofNumber(new Quantity(text).getNumericalAmount());
    } catch (IllegalArgumentException | ArithmeticException notAQuantity) {
      return text;
    }
  }
}
