package dev.baton.submitter.open;

import dev.baton.submitter.program.FlinkVersion;
import dev.baton.submitter.report.Causes;
import java.util.Collections;
import java.util.Set;

/** What came of opening one operator. */
final class Outcome {
  enum Kind {
    OPENED,
    FAILED,
    /** It needs the class of its backend, so that its failure here says nothing about the job. */
    CASTS_ITS_BACKEND
  }

  final Kind kind;

  /** The states that it has declared, if it has opened. */
  final Set<String> declared;

  /** If it has failed: how, worded to follow the operator's name. */
  final String failure;

  private Outcome(Kind kind, Set<String> declared, String failure) {
    this.kind = kind;
    this.declared = declared;
    this.failure = failure;
  }

  static Outcome opened(Set<String> declared) {
    return new Outcome(Kind.OPENED, declared, "");
  }

  static Outcome failed(String failure) {
    return new Outcome(Kind.FAILED, Collections.emptySet(), failure);
  }

  /** For a failure around the operator, and not in it. That is no pass either. */
  static Outcome notTried(Throwable failure) {
    return failed("was not tried. " + cannotRun(failure));
  }

  static String cannotRun(Throwable failure) {
    return "Baton cannot open operators on Flink "
        + FlinkVersion.text()
        + " in this pod: "
        + Causes.describe(failure);
  }

  static Outcome castsItsBackend() {
    return new Outcome(Kind.CASTS_ITS_BACKEND, Collections.emptySet(), "");
  }
}
