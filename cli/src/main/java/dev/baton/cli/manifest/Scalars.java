package dev.baton.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.node.ValueNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a value without quotes means to kubectl: YAML 1.1's booleans, Go's numbers, and neither
 * dates nor numbers to the base of 60.
 */
final class Scalars {
  private static final Pattern TRUE = Pattern.compile("y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON");
  private static final Pattern FALSE =
      Pattern.compile("n|N|no|No|NO|false|False|FALSE|off|Off|OFF");
  private static final Pattern NULL = Pattern.compile("~?|null|Null|NULL");
  private static final Pattern NOT_FINITE =
      Pattern.compile("[-+]?\\.(inf|Inf|INF)|\\.(nan|NaN|NAN)");
  private static final Pattern NUMERIC_START = Pattern.compile("[-+0-9]|\\.[0-9]");
  private static final Pattern OTHER_BASE =
      Pattern.compile("([-+]?)0(?:x([0-9a-f]+)|b([01]+)|o?([0-7]+))");
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\.[0-9]+|[0-9]+(\\.[0-9]*)?)(e[-+]?[0-9]+)?");

  private Scalars() {}

  static JsonNode plain(String text) {
    if (TRUE.matcher(text).matches() || FALSE.matcher(text).matches()) {
      return BooleanNode.valueOf(TRUE.matcher(text).matches());
    }
    if (NULL.matcher(text).matches()) {
      return NullNode.getInstance();
    }
    if (NOT_FINITE.matcher(text).matches()) {
      return DoubleNode.valueOf(Double.NaN);
    }
    return NUMERIC_START.matcher(text).lookingAt() ? numberOrText(text) : TextNode.valueOf(text);
  }

  /** kubectl sends 2.0 as 2. A fraction keeps its digits, since 1.20 may be a version of Flink. */
  static ValueNode number(BigDecimal value) {
    if (value.doubleValue() == 0) {
      return IntNode.valueOf(0);
    }
    if (value.stripTrailingZeros().scale() > 0 || Double.isInfinite(value.doubleValue())) {
      return DecimalNode.valueOf(value);
    }
    BigInteger whole = value.toBigInteger();
    if (whole.bitLength() < Integer.SIZE) {
      return IntNode.valueOf(whole.intValue());
    }
    return whole.bitLength() < Long.SIZE
        ? LongNode.valueOf(whole.longValue())
        : BigIntegerNode.valueOf(whole);
  }

  /** A number that fits neither 64 bits nor a double stays text. */
  private static JsonNode numberOrText(String text) {
    String digits = text.replace("_", "").toLowerCase(Locale.ROOT);
    Matcher other = OTHER_BASE.matcher(digits);
    if (other.matches()) {
      int group = other.group(2) != null ? 2 : other.group(3) != null ? 3 : 4;
      BigInteger whole =
          new BigInteger(other.group(1) + other.group(group), group == 2 ? 16 : group == 3 ? 2 : 8);
      if (whole.bitLength() <= Long.SIZE) {
        return number(new BigDecimal(whole));
      }
    }
    if (!DECIMAL.matcher(digits).matches() || Double.isInfinite(Double.parseDouble(digits))) {
      return TextNode.valueOf(text);
    }
    return number(Double.parseDouble(digits) == 0 ? BigDecimal.ZERO : new BigDecimal(digits));
  }
}
