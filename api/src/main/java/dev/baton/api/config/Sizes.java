package dev.baton.api.config;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads memory sizes in Flink's notation and in Kubernetes'. */
public final class Sizes {
  public static final long MEBIBYTE = 1L << 20;

  private static final Pattern FLINK = Pattern.compile("([0-9]{1,30})\\s*([a-z]*)");
  private static final Pattern KUBERNETES =
      Pattern.compile("([0-9]{1,30}(?:\\.[0-9]{1,30})?)\\s*([kmgt])(i?)b?");
  private static final List<List<String>> FLINK_UNITS =
      List.of(
          List.of("", "b", "bytes"),
          List.of("k", "kb", "kibibytes"),
          List.of("m", "mb", "mebibytes"),
          List.of("g", "gb", "gibibytes"),
          List.of("t", "tb", "tebibytes"));

  private Sizes() {}

  /**
   * Flink's notation wins, as in the Apache operator: {@code 2048m}, {@code 2G} and {@code 2Gi} are
   * equal.
   */
  public static OptionalLong parse(String text) {
    OptionalLong bytes = parseAsFlink(text);
    return bytes.isPresent() ? bytes : parseAsKubernetes(text);
  }

  /** Accepts only what Flink itself can read: a whole number, and units that are powers of 1024. */
  public static OptionalLong parseAsFlink(String text) {
    Matcher size = FLINK.matcher(text.trim().toLowerCase(Locale.ROOT));
    if (size.matches()) {
      for (int power = 0; power < FLINK_UNITS.size(); power++) {
        if (FLINK_UNITS.get(power).contains(size.group(2))) {
          return times(size.group(1), 1024, power);
        }
      }
    }
    return OptionalLong.empty();
  }

  /** Writes a size without loss, in Flink's notation. */
  public static String format(long bytes) {
    return bytes % MEBIBYTE == 0 ? bytes / MEBIBYTE + "m" : bytes + "b";
  }

  private static OptionalLong parseAsKubernetes(String text) {
    Matcher size = KUBERNETES.matcher(text.trim().toLowerCase(Locale.ROOT));
    return size.matches()
        ? times(
            size.group(1), size.group(3).isEmpty() ? 1000 : 1024, "kmgt".indexOf(size.group(2)) + 1)
        : OptionalLong.empty();
  }

  private static OptionalLong times(String number, int base, int power) {
    BigInteger bytes =
        new BigDecimal(number).multiply(BigDecimal.valueOf(base).pow(power)).toBigInteger();
    return bytes.bitLength() < Long.SIZE
        ? OptionalLong.of(bytes.longValue())
        : OptionalLong.empty();
  }
}
