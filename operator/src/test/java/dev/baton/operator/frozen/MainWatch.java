package dev.baton.operator.frozen;

import dev.baton.api.status.Cluster;
import dev.baton.api.status.ClusterState;
import dev.baton.api.status.End;
import dev.baton.api.status.JobTraits;
import dev.baton.api.status.Outcome;
import dev.baton.api.status.Progress;
import dev.baton.api.status.Run;
import dev.baton.operator.observation.SubmitterState;
import dev.baton.operator.observation.SubmitterView;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Follows a main() that runs on after its job is submitted. */
final class MainWatch {

  private MainWatch() {}

  /** A job that has finished leaves main() its result to work with. Any other end ends both. */
  static boolean runsOn(Run run) {
    End end = run.end();
    return (run.launch().keepsMain() || run.progress().mainBusy())
        && !run.progress().mainEnded()
        && (end == null || end.outcome() == Outcome.FINISHED);
  }

  /**
   * How long any other submitter stays once Flink has the job: so that its end takes no CPU from
   * the job's start, and so that a second execute() is heard of.
   */
  static Duration linger(Progress progress) {
    if (progress.provenAt() == null) {
      return Patience.SUBMITTER_LINGERS;
    }
    return progress.mainEnded() ? Duration.ZERO : Patience.BLIP;
  }

  /** Whether main() has yet to end, and still has a cluster to talk to. */
  static boolean awaited(Pass pass, Run run) {
    Cluster cluster = Clusters.find(pass, run.attempt().cluster());
    return runsOn(run) && cluster != null && cluster.state() == ClusterState.UP;
  }

  static void follow(Pass pass) {
    Run run = pass.current;
    if (run == null || (run.end() == null && run.progress().seenAt() == null)) {
      return;
    }
    run = run.withProgress(withFurtherJobs(pass, run));
    pass.current = run;
    if (!awaited(pass, run)) {
      return;
    }
    SubmitterView submitter = pass.seen.submitter(run.attempt().number());
    SubmitterState gate = submitter.state();
    String warning;
    if (gate != null && gate.mainEnded()) {
      warning = String.join(" ", gate.warnings());
    } else if (submitter.ended() != null || !run.launch().submitterPod().equals(submitter.pod())) {
      warning =
          "main() was cut off before it returned, and is not run again: "
              + Objects.requireNonNullElse(submitter.ended(), "its pod was deleted");
    } else if (run.end() != null
        && submitter.silence() != null
        && pass.elapsed(submitter.silence().since(), Patience.START)) {
      warning =
          "Baton cannot tell whether main() has returned, since its pod does not answer: "
              + submitter.silence().error();
    } else {
      return;
    }
    Progress progress = run.progress().withMainEnded(true).withMainBusy(false);
    if (!warning.isEmpty()) {
      progress = progress.withWarning(Report.sentence(warning));
      pass.warn("MainWarning", Report.sentence(warning));
    }
    pass.current = run.withProgress(progress);
  }

  private static Progress withFurtherJobs(Pass pass, Run run) {
    SubmitterState gate = pass.seen.submitter(run.attempt().number()).state();
    Progress progress = run.progress().withMainBusy(mayExecuteAnother(run, gate));
    return gate == null || gate.leftOut() == null
        ? progress
        : progress.withLeftOut(Report.sentence(gate.leftOut()));
  }

  /** A main() that waits for its job is as good as ended, unless the job finishes after all. */
  private static boolean mayExecuteAnother(Run run, @Nullable SubmitterState gate) {
    boolean busy = run.progress().mainBusy() && !run.progress().mainEnded();
    if (run.end() == null) {
      return busy && (gate == null || gate.mainBusy());
    }
    return run.end().outcome() == Outcome.FINISHED
        && (busy
            || (gate != null
                && gate.phase() == SubmitterState.Phase.SUBMITTED
                && !gate.mainEnded()));
  }

  /** Outranks a report that is Ready, since a part of the program does not run or may not. */
  static Report unlessIncomplete(Pass pass, Run run, Report ready) {
    Progress progress = run.progress();
    if (progress.leftOut() != null) {
      return Report.of(ready.phase(), Reason.MULTIPLE_JOBS, progress.leftOut())
          .and(run.end() == null ? "Its first job is running." : "Its first job has finished.");
    }
    JobTraits traits = run.launch().traits();
    if (traits != null && traits.collects() && traits.unboundedSources().isEmpty() && runsOn(run)) {
      return Report.of(
          ready.phase(),
          Reason.FINISHING,
          "The job hands records to main(). Waiting for main() to return.");
    }
    if (run.end() == null) {
      return progress.mainBusy()
              && !pass.elapsed(
                  Objects.requireNonNullElse(progress.seenAt(), pass.now), Patience.REQUEST)
          ? Report.of(
              ready.phase(), Reason.PROVING, "Waiting for main() to return or to wait for its job.")
          : ready;
    }
    return traits == null || run.launch().keepsMain() || progress.mainEnded()
        ? ready
        : ready.and(
            "Its sources did not say that they end, so main() was ended while it ran. If main() has more to do after execute(), set spec.submitter.keepAlive.");
  }
}
