package dev.baton.submitter.report;

import java.io.IOException;

/** A failure whose message is written for the user. */
public class Problem extends IOException {
  private static final long serialVersionUID = 1L;

  public Problem(String message) {
    super(message);
  }

  public Problem(String message, Throwable cause) {
    super(message, cause);
  }
}
