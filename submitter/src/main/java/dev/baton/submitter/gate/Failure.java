package dev.baton.submitter.gate;

/** Why an attempt is over. */
public final class Failure {
  /** Whose fault it is. After SUBMISSION alone, the job may run all the same. */
  public enum Kind {
    PROGRAM,
    MULTIPLE_JOBS,
    UNSUPPORTED_FLINK,
    STORAGE,
    SUBMISSION
  }

  private final Kind kind;
  private final String message;

  Failure(Kind kind, String message) {
    this.kind = kind;
    this.message = message;
  }

  public Kind kind() {
    return kind;
  }

  public String message() {
    return message;
  }
}
