package dev.baton.api.config;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads amounts of CPU: {@code 0.5}, {@code "0.5"} and {@code 500m} give equal values. */
public final class Cpus {
  private static final Pattern FORM =
      Pattern.compile("([0-9]{1,7}(?:\\.[0-9]{0,20})?|\\.[0-9]{1,20})(m?)");

  private Cpus() {}

  public static Optional<BigDecimal> parse(JsonNode value) {
    return value.isNumber() || value.isTextual() ? parse(OptionTree.text(value)) : Optional.empty();
  }

  /** Empty unless the text is a positive amount. */
  public static Optional<BigDecimal> parse(String text) {
    Matcher form = FORM.matcher(text.trim());
    if (!form.matches()) {
      return Optional.empty();
    }
    BigDecimal cores = new BigDecimal(form.group(1)).movePointLeft(form.group(2).isEmpty() ? 0 : 3);
    return cores.signum() > 0 ? Optional.of(rounded(cores)) : Optional.empty();
  }

  /** Rounds up to a thousandth, as Kubernetes does, and gives equal amounts one scale. */
  static BigDecimal rounded(BigDecimal cores) {
    return new BigDecimal(
        cores.setScale(3, RoundingMode.CEILING).stripTrailingZeros().toPlainString());
  }
}
