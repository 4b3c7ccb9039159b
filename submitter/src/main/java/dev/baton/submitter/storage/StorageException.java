package dev.baton.submitter.storage;

import dev.baton.submitter.report.Problem;

/** The state storage could not be reached or written. */
public final class StorageException extends Problem {
  private static final long serialVersionUID = 1L;

  public StorageException(String message, Throwable cause) {
    super(message, cause);
  }
}
