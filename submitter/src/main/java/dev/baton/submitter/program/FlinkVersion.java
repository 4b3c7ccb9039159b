package dev.baton.submitter.program;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.runtime.util.EnvironmentInformation;

/** The version of the Flink in the image, which need not be the one that the spec names. */
public final class FlinkVersion {
  private static final Pattern MAJOR_MINOR = Pattern.compile("(\\d{1,3})\\.(\\d{1,3})");

  private FlinkVersion() {}

  /** As Flink writes it, such as 2.3.0. */
  public static String text() {
    return EnvironmentInformation.getVersion();
  }

  /**
   * Whether it is later than a minor version such as "2.2". A version that cannot be parsed counts
   * as later.
   */
  public static boolean isAfter(String minor) {
    return rank(text()) > rank(minor);
  }

  private static int rank(String version) {
    Matcher minor = MAJOR_MINOR.matcher(version);
    return minor.lookingAt()
        ? Integer.parseInt(minor.group(1)) * 1000 + Integer.parseInt(minor.group(2))
        : Integer.MAX_VALUE;
  }
}
