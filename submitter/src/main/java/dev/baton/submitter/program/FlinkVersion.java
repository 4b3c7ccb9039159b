package dev.baton.submitter.program;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.runtime.util.EnvironmentInformation;

/** The version of the Flink in the image, which need not be the one that the spec names. */
public final class FlinkVersion {
  private static final Pattern LINE = Pattern.compile("(\\d{1,3})\\.(\\d{1,3})");

  private FlinkVersion() {}

  /** As Flink writes it, such as 2.3.0. */
  public static String text() {
    return EnvironmentInformation.getVersion();
  }

  /** Whether it is of a later line than this one, such as "2.2". An unreadable version is. */
  public static boolean isAfter(String line) {
    return rank(text()) > rank(line);
  }

  private static int rank(String version) {
    Matcher line = LINE.matcher(version);
    return line.lookingAt()
        ? Integer.parseInt(line.group(1)) * 1000 + Integer.parseInt(line.group(2))
        : Integer.MAX_VALUE;
  }
}
