package dev.baton.api.config;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A minor version of Flink, written {@code v1_20} in a spec. */
public record FlinkVersion(int major, int minor) implements Comparable<FlinkVersion> {
  public static final FlinkVersion OLDEST_ADMITTED = new FlinkVersion(1, 15);
  public static final FlinkVersion OLDEST_TESTED = new FlinkVersion(1, 18);
  public static final FlinkVersion NEWEST_TESTED = new FlinkVersion(2, 3);

  private static final Pattern FORM = Pattern.compile("v([1-9][0-9]?)_(0|[1-9][0-9]?)");

  public static Optional<FlinkVersion> parse(String text) {
    Matcher form = FORM.matcher(text);
    return form.matches()
        ? Optional.of(
            new FlinkVersion(Integer.parseInt(form.group(1)), Integer.parseInt(form.group(2))))
        : Optional.empty();
  }

  public boolean isBefore(FlinkVersion other) {
    return compareTo(other) < 0;
  }

  /** Whether it reads only {@code flink-conf.yaml}, which is one "key: value" to a line. */
  public boolean lacksYaml() {
    return isBefore(new FlinkVersion(1, 19));
  }

  @Override
  public int compareTo(FlinkVersion other) {
    return major != other.major
        ? Integer.compare(major, other.major)
        : Integer.compare(minor, other.minor);
  }

  @Override
  public String toString() {
    return "v" + major + "_" + minor;
  }
}
