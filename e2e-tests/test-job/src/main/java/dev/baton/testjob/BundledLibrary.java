package dev.baton.testjob;

import org.apache.commons.lang3.StringUtils;

/** Tells which copy of commons-lang3 this code got: the job's own, or the one in Flink's lib/. */
final class BundledLibrary {
  private BundledLibrary() {}

  /** "job", or "flink", or "unopposed" if Flink has no copy that could get in the way. */
  static String origin() {
    try {
      Class<?> flinks = ClassLoader.getSystemClassLoader().loadClass(StringUtils.class.getName());
      boolean fromFlink =
          StringUtils.class
              .getProtectionDomain()
              .getCodeSource()
              .getLocation()
              .getPath()
              .contains("flink-dist");
      return fromFlink || flinks == StringUtils.class ? "flink" : "job";
    } catch (ClassNotFoundException e) {
      return "unopposed";
    }
  }
}
