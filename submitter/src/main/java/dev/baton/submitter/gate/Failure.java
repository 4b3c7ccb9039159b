package dev.baton.submitter.gate;

/** Why an attempt has failed. */
public final class Failure {
  /** What has failed. Only after SUBMISSION may the job be running nevertheless. */
  public enum Kind {
    PROGRAM,
    MULTIPLE_JOBS,
    UNSUPPORTED_FLINK,
    STORAGE,
    /** The throw-away job did not run on the new cluster. */
    WARM_UP,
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
