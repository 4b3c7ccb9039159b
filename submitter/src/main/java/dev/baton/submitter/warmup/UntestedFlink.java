package dev.baton.submitter.warmup;

import dev.baton.submitter.attempt.Attempt;
import dev.baton.submitter.cluster.JobManagerClient;
import dev.baton.submitter.gate.Failure;
import dev.baton.submitter.gate.Gate;
import dev.baton.submitter.graph.BuiltGraph;
import dev.baton.submitter.program.FlinkVersion;
import dev.baton.submitter.report.Causes;
import java.io.IOException;
import java.util.Collections;

/**
 * Refuses the job if its Flink is newer than any that Baton was tested with, and does not behave in
 * the warm-up as Baton needs. On a tested Flink, a warm-up that goes wrong only costs time.
 *
 * <p>On such a Flink even a first start runs the warm-up. That job must finish, its archive must
 * land where Baton reads it, and the REST port must be guarded. A job that cannot end gets only a
 * warning about the archive.
 */
final class UntestedFlink {
  private final Gate gate;
  private final Attempt attempt;

  UntestedFlink(Gate gate, Attempt attempt) {
    this.gate = gate;
    this.attempt = attempt;
  }

  boolean applies() {
    String tested = attempt.newestTestedFlink();
    return tested != null && FlinkVersion.isAfter(tested);
  }

  /** Only Baton's REST guard answers this call, so a failure means that Flink has not loaded it. */
  void requireGuard(JobManagerClient jobManager) {
    try {
      if (applies() && attempt.guardedCluster()) {
        jobManager.mask(Collections.emptyList());
      }
    } catch (IOException e) {
      refuse("its REST port lacks Baton's guard, so anyone could change the job", e);
    }
  }

  /** Only a job that can end needs the archive to keep it from running again. */
  void lacksArchive(BuiltGraph job) {
    String cause =
        "it left no readable record of the warm-up job's end in " + job.directories().archive();
    if (job.sources().mayEnd()) {
      refuse(cause + ", so a finished job could run again");
    } else if (applies()) {
      gate.warn(
          message(cause + ", so Baton may not find a savepoint that others stop the job with"));
    }
  }

  void refuse(String cause, Throwable failure) {
    refuse(cause + " (" + Causes.describe(failure) + ")");
  }

  void refuse(String cause) {
    if (applies()) {
      gate.refuse(Failure.Kind.UNSUPPORTED_FLINK, message(cause));
    }
  }

  private String message(String cause) {
    return "The image has Flink "
        + FlinkVersion.text()
        + ", which is newer than any that Baton was tested with, and "
        + cause
        + ". Use Flink "
        + attempt.newestTestedFlink()
        + ", or a newer Baton.";
  }
}
