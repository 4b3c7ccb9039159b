package dev.baton.submitter.report;

/**
 * The end of what this JVM has printed, with the secrets masked. The operator stores it, so that it
 * outlives a failed submitter's pod.
 */
public final class RecentOutput {
  private static final int LIMIT = 32 * 1024;
  private static final StringBuilder TEXT = new StringBuilder();

  private RecentOutput() {}

  static synchronized void add(String line) {
    TEXT.append(line);
    if (TEXT.length() > 2 * LIMIT) {
      TEXT.delete(0, TEXT.length() - LIMIT);
    }
  }

  /** The text begins at the start of a line. */
  public static synchronized String read() {
    return TEXT.substring(
        TEXT.length() <= LIMIT ? 0 : TEXT.indexOf("\n", TEXT.length() - LIMIT) + 1);
  }
}
